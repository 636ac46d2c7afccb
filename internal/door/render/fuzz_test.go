package render_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	rawhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/door/render"
)

// elements lists the tags of a page with the names of their attributes.
func elements(page string) (names []string) {
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		if token := tokens.Token(); token.Type != html.TextToken {
			names = append(names, token.Data)
			for _, attribute := range token.Attr {
				names = append(names, attribute.Key)
			}
		}
	}
	return names
}

func xmlElements(t *testing.T, text string) (names []string) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(text)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return names
		} else if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		if start, is := token.(xml.StartElement); is {
			names = append(names, start.Name.Local)
		}
	}
}

func filledReport(text string, choice uint8) *pb.Report {
	report := &pb.Report{}
	engines := report.ProtoReflect().Descriptor().Oneofs().ByName("details").Fields()
	engine, n := engines.Get(int(choice)%engines.Len()), int(choice)/engines.Len()
	report.ProtoReflect().Mutable(engine)
	fill(report.ProtoReflect(), text, n, 5)
	fill(report.ProtoReflect().Mutable(engine).Message(), text, n, 5)
	return report
}

// FuzzUsersText holds each format of a report whose every string is the text against that of a harmless word.
func FuzzUsersText(f *testing.F) {
	for i, text := range []string{
		hostile, "a | b \\| `c", "</style><img src=x>", "x\n\n# a\n1. b", "[a](b) {0} <!-- x", "===x", "é\u2028::a", "x\\",
	} {
		for engine := range 5 {
			f.Add(text, uint8(5*i+engine))
		}
	}
	converter := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough),
		goldmark.WithRendererOptions(rawhtml.WithUnsafe()))
	command, annotation := regexp.MustCompile(`(?m)^\s*::|##\[`),
		regexp.MustCompile(`^(::(error|warning|notice) title=[^:,\n]*(,file=[^:,\n]*,line=1,col=1)?::.*\n)+$`)
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		// Protobuf carries only UTF-8, a comment cuts long lines, and a blank text leaves out its element.
		if !utf8.ValidString(text) || len(text) > 120 || !strings.ContainsFunc(text, unicode.IsLetter) {
			t.Skip()
		}
		report, harmless := filledReport(text, choice), filledReport("x", choice)
		shapes := map[string]func(string) []string{
			"html":  elements,
			"junit": func(text string) []string { return xmlElements(t, text) },
			"markdown": func(text string) []string {
				var page strings.Builder
				if err := converter.Convert([]byte(text), &page); err != nil {
					t.Fatal(err)
				}
				return elements(page.String())
			},
			"github": func(text string) []string { return make([]string, strings.Count(text, "\n")) },
		}
		options := render.Options{Verbose: true}
		for _, name := range render.Names() {
			got := printed(t, name, report, options)
			if shape := shapes[name]; shape != nil && !slices.Equal(shape(got), shape(printed(t, name, harmless, options))) {
				t.Errorf("the text changed the shape of %s:\n%s", name, got)
			}
			isJSON := name == "sarif" || strings.HasSuffix(name, "json")
			isInert := name == "html" || !strings.ContainsAny(got, "\x1b\x00\r") &&
				(name == "github" && annotation.MatchString(got) || !command.MatchString(got))
			if isJSON && !json.Valid([]byte(got)) || !isInert || !utf8.ValidString(got) {
				t.Errorf("%s is not sound:\n%q", name, got)
			}
		}
	})
}
