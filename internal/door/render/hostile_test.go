package render_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/joshdk/go-junit"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/render"
)

const hostile = "::error::x <script>alert(1)</script> | ]]> @octocat ##[error] %0A \x1b[2J\x00\uffff\r\n" +
	"::stop-commands::x\n  ::warning::y\n"

// fill sets every field: each string to the text, and each enum to its nth value.
func fill(message protoreflect.Message, text string, n, depth int) {
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if oneof := field.ContainingOneof(); field.IsMap() || oneof != nil && message.WhichOneof(oneof) != nil {
			continue
		}
		var value protoreflect.Value
		switch field.Kind() {
		case protoreflect.StringKind:
			value = protoreflect.ValueOfString(text)
		case protoreflect.Int32Kind:
			value = protoreflect.ValueOfInt32(1)
		case protoreflect.BoolKind:
			value = protoreflect.ValueOfBool(true)
		case protoreflect.EnumKind:
			value = protoreflect.ValueOfEnum(protoreflect.EnumNumber(1 + n%(field.Enum().Values().Len()-1)))
		case protoreflect.MessageKind:
			if depth > 0 && field.IsList() {
				fill(message.Mutable(field).List().AppendMutable().Message(), text, n, depth-1)
			} else if depth > 0 {
				fill(message.Mutable(field).Message(), text, n, depth-1)
			}
			continue
		default:
			continue
		}
		if field.IsList() {
			message.Mutable(field).List().Append(value)
		} else {
			message.Set(field, value)
		}
	}
}

// filledReports gives a report of each engine with each status, verdict and severity.
func filledReports(text string) (reports []*pb.Report) {
	for choice := range uint8(60) {
		reports = append(reports, filledReport(text, choice))
	}
	return reports
}

func printed(t *testing.T, name string, report *pb.Report, options render.Options) string {
	t.Helper()
	format, found := render.ByName(name)
	if !found {
		t.Fatalf("no format %s", name)
	}
	text, err := format.Print(report, options)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEveryStringStaysTextInEveryFormat(t *testing.T) {
	command := regexp.MustCompile(`(?m)^\s*::|##\[`)
	annotation := regexp.MustCompile(`^(::(error|warning|notice) title=[^:,\n]*(,file=[^:,\n]*,line=1,col=1)?::.*\n)+$`)
	converter := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithRendererOptions(html.WithUnsafe()))
	code := regexp.MustCompile(`(?s)<code>.*?</code>`)
	holds := map[string]func(text string) bool{
		"text":  func(string) bool { return true },
		"html":  func(text string) bool { return !strings.Contains(text, "<script>alert") },
		"json":  func(text string) bool { return json.Valid([]byte(text)) },
		"sarif": func(text string) bool { return sarifError(t, text) == nil },
		"github": func(text string) bool {
			return annotation.MatchString(text) && !strings.Contains(text, "[error] %0A") && !strings.Contains(text, "\n::warning::")
		},
		"junit": func(text string) bool {
			suites, err := junit.Ingest([]byte(text))
			return err == nil && strings.Contains(suites[0].Tests[0].Name, "<script>alert(1)</script> | ]]> @octocat ##[error]")
		},
		"markdown": func(text string) bool {
			var page strings.Builder
			err := converter.Convert([]byte(text), &page)
			prose := code.ReplaceAllString(page.String(), "")
			return err == nil && !strings.Contains(prose, "<script") &&
				!strings.Contains(prose, "@octocat") && !strings.Contains(prose, "&gt; </td>")
		},
	}
	holds[render.BehaviorFormat] = holds["json"]
	for name, isSound := range holds {
		for _, report := range filledReports(hostile) {
			text := printed(t, name, report, render.Options{Verbose: true})
			hasControls := strings.ContainsAny(text, "\x00\r") || name != "html" && strings.Contains(text, "\x1b")
			if hasControls || name != "github" && command.MatchString(text) || !isSound(text) {
				t.Errorf("%s:\n%.3000q", name, text)
				break
			}
		}
	}
}

func TestAResultIsToldFromAFileThatSomeoneWrote(t *testing.T) {
	for _, name := range render.Names() {
		for _, report := range filledReports("x") {
			if report.GetGate() == nil && report.GetTrace() == nil && report.GetFeature() == nil {
				continue
			}
			if text := printed(t, name, report, render.Options{}); !check.IsReport(text) {
				t.Errorf("%s:\n%.1500s", name, text)
				break
			}
		}
	}
	for _, text := range []string{
		"# Referee\n\n```\nVerdict: PASS\n```\n", `{"name": "referee"}`, "<!doctype html><title>Shop</title>", "<project/>",
	} {
		if check.IsReport(text) {
			t.Errorf("%q was taken for a report", text)
		}
	}
}
