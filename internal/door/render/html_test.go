package render_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/render"
)

func htmlOf(t *testing.T, report *pb.Report, options render.Options) string {
	t.Helper()
	page, err := render.HTML(report, options)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

// pageTrace breaks the route of every fifth row, and leaves the behavior of the row before it unchecked.
func pageTrace(rows int) *pb.Report {
	details := &pb.TraceDetails{}
	link := func(state pb.LinkState, text string) *pb.Link {
		return &pb.Link{State: state, Summary: text, Evidence: []*pb.LinkEvidence{
			{State: state, Text: text, Location: &pb.Location{Path: "main.go", Line: 7}},
		}}
	}
	for i := 1; i <= rows; i++ {
		holds := link(pb.LinkState_LINK_STATE_HOLDS, fmt.Sprintf("GET /things%d", i))
		row := &pb.TraceRow{
			Id: fmt.Sprintf("FR-%03d", i), Text: "The system MUST list things.", Location: &pb.Location{Path: "spec.md", Line: int32(i)},
			State: holds.GetState(), Operation: holds, Route: holds, Handler: holds, Tests: holds, Behavior: holds,
		}
		switch i % 5 {
		case 0:
			row.State, row.Route = pb.LinkState_LINK_STATE_BROKEN, link(pb.LinkState_LINK_STATE_BROKEN, "no route serves it")
		case 4:
			row.State, row.Behavior = pb.LinkState_LINK_STATE_NOT_CHECKED, nil
		}
		details.Rows = append(details.Rows, row)
	}
	return &pb.Report{Verdict: pb.Verdict_VERDICT_FAIL, Details: &pb.Report_Trace{Trace: details}}
}

func pageAttachments(t *testing.T) []*pb.CheckResult {
	t.Helper()
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 2))); err != nil {
		t.Fatal(err)
	}
	result := &pb.CheckResult{Id: "task-1", Status: pb.Status_STATUS_FAIL}
	for _, data := range [][]byte{picture.Bytes(), []byte(`<svg onload="x()"/>`), {0, 1, 2}} {
		result.Attachments = append(result.Attachments,
			&pb.Attachment{MediaType: "image/svg+xml", Document: &pb.Document{Content: &pb.Document_Data{Data: data}}})
	}
	return []*pb.CheckResult{result}
}

func TestHTMLShowsEachEnginesReport(t *testing.T) {
	for name, c := range map[string]struct {
		report *pb.Report
		want   []string
	}{
		"trace": {pageTrace(10), []string{
			"6 of 10 requirements done, 2 broken, 2 unproven", `title="2 broken"`,
			"Route </span>broken", "Behavior </span>not checked", "main.go:7",
		}},
		"validation": {validationReport("Add it."), []string{
			"FAIL · Contract validation", "GET /loans listLoans", "</span>unmapped", "<b>Remedy</b> Add it.", "a.yaml:3",
		}},
		"attachments": {&pb.Report{Checks: pageAttachments(t)}, []string{
			`src="data:image/png;base64,iVBOR`, "&lt;svg onload", "neither text nor a picture",
		}},
	} {
		page := htmlOf(t, c.report, render.Options{})
		for _, want := range c.want {
			if !strings.Contains(page, want) {
				t.Errorf("the page of the %s lacks %q", name, want)
			}
		}
	}
}

// fillStrings sets every string under a message, with one item in each list and the first member of each oneof.
func fillStrings(message protoreflect.Message, text string, depth int) {
	for i := range message.Descriptor().Fields().Len() {
		field := message.Descriptor().Fields().Get(i)
		switch oneof := field.ContainingOneof(); {
		case field.IsMap() || depth == 0 || oneof != nil && message.WhichOneof(oneof) != nil:
		case field.Kind() == protoreflect.StringKind && field.IsList():
			message.Mutable(field).List().Append(protoreflect.ValueOfString(text))
		case field.Kind() == protoreflect.StringKind:
			message.Set(field, protoreflect.ValueOfString(text))
		case field.Name() == "line" && field.Kind() == protoreflect.Int32Kind:
			message.Set(field, protoreflect.ValueOfInt32(1))
		case field.Message() != nil && field.IsList():
			fillStrings(message.Mutable(field).List().AppendMutable().Message(), text, depth-1)
		case field.Message() != nil:
			fillStrings(message.Mutable(field).Message(), text, depth-1)
		}
	}
}

func TestHTMLKeepsEveryStringAsText(t *testing.T) {
	const (
		hostile = `"'></title></pre></script><script>x()</script><img src=x onerror=x()><!-- ]]> &lt; {{.}}`
		escaped = `&#34;&#39;&gt;&lt;/title&gt;&lt;/pre&gt;&lt;/script&gt;&lt;script&gt;x()&lt;/script&gt;&lt;img ` +
			`src=x onerror=x()&gt;&lt;!-- ]]&gt; &amp;lt; {{.}}`
	)
	engines := (&pb.Report{}).ProtoReflect().Descriptor().Oneofs().ByName("details").Fields()
	for i := range engines.Len() {
		pageWith := func(text string) string {
			report := &pb.Report{}
			fillStrings(report.ProtoReflect().Mutable(engines.Get(i)).Message(), text, 6)
			fillStrings(report.ProtoReflect(), text, 6)
			return htmlOf(t, report, render.Options{
				Source: func(string) (string, bool) { return text, true },
				Rules:  func(string) (check.Rule, bool) { return check.Rule{Summary: text}, true },
			})
		}
		if page := pageWith(hostile); !strings.Contains(page, escaped) || strings.ReplaceAll(page, escaped, "harmless") != pageWith("harmless") {
			t.Errorf("hostile text changed the page of %s:\n%s", engines.Get(i).Name(), page)
		}
	}
}

func TestHTMLExcerpts(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2", 9)
	for name, c := range map[string]struct {
		path, rule, text, want string
		isBehavior             bool
	}{
		"marked line": {
			path: "a.go", text: "\uFEFFone\r\ntwo\r\n", want: `"1">one</span><span data-line="2" class="marked">two</span></pre>`,
		},
		"token":             {path: "a.go", text: "one\nuse " + token, want: "use [REDACTED]<"},
		"long line":         {path: "a.go", text: "one\nx" + strings.Repeat("é", 500), want: "é…<"},
		"past the end":      {path: "a.go", text: "one\n"},
		"binary":            {path: "a.go", text: "one\ntwo\x00"},
		"environment":       {path: `app\.env.local`, text: "one\ntwo"},
		"named secret":      {path: "deploy/Secrets.yaml", text: "one\ntwo"},
		"key":               {path: "a.go", text: "-----BEGIN RSA PRIVATE KEY-----\ntwo"},
		"found secret":      {path: "a.go", rule: "security.hardcoded-secret", text: "one\ntwo"},
		"behavior contract": {path: "a.md", text: "## User Tasks\n- Sign in with hunter2"},
		"behavior report":   {path: "a.md", text: "one\ntwo", isBehavior: true},
	} {
		finding := &pb.Finding{Rule: c.rule, Severity: check.Error, Location: &pb.Location{Path: c.path, Line: 2}}
		report := &pb.Report{Checks: []*pb.CheckResult{{Findings: []*pb.Finding{finding}}}}
		if c.isBehavior {
			report.Details = &pb.Report_Behavior{Behavior: &pb.BehaviorDetails{}}
		}
		page := htmlOf(t, report, render.Options{Source: func(string) (string, bool) { return c.text, true }})
		if _, excerpt, isShown := strings.Cut(page, `<pre class="excerpt">`); isShown != (c.want != "") || !strings.Contains(excerpt, c.want) {
			t.Errorf("%s: want %q, got %.300q", name, c.want, excerpt)
		}
	}
}
