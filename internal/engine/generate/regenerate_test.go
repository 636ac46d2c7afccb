package generate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
)

func again(t failer, source *pb.Document, earlier []*pb.Document) *pb.Report {
	t.Helper()
	req := request(source)
	req.Files = earlier
	return run(t, req)
}

func sameFiles(a, b *pb.Report) bool {
	return slices.EqualFunc(a.GetFiles(), b.GetFiles(), func(a, b *pb.Document) bool { return proto.Equal(a, b) })
}

func edited(document *pb.Document, pairs ...string) *pb.Document {
	text, _ := workspace.Text(document)
	return workspace.TextDocument(document.GetPath(), strings.NewReplacer(pairs...).Replace(text))
}

func editedFiles(report *pb.Report, pairs ...string) (files []*pb.Document) {
	for _, document := range report.GetFiles() {
		files = append(files, edited(document, pairs...))
	}
	return files
}

func changesOf(report *pb.Report) (lines []string) {
	for _, change := range report.GetGeneration().GetChanges() {
		lines = append(lines,
			fmt.Sprint(strings.TrimPrefix(change.GetKind().String(), "CHANGE_KIND_"), " ", change.GetName(), " ", change.GetBreaking()))
	}
	return lines
}

func TestRegenerationRecordsTheDelta(t *testing.T) {
	source := load(t, ordersExample())
	first := run(t, request(source))
	for name, test := range map[string]struct{ edit, want []string }{
		"tighter bound": {[]string{"1 and 20", "1 and 10"}, []string{"CHANGED FR-004 false", "CHANGED createOrder true", "CHANGED Order true"}},
		"new requirement": {[]string{
			"- **FR-005**", "- **FR-009**: Users can delete an order\n- **FR-005**",
		}, []string{"ADDED FR-009 false", "ADDED deleteOrder false"}},
		"operation gone": {[]string{
			"create an order, and return 409 if the roast is out of stock", "be happy",
		}, []string{"REMOVED createOrder true"}},
		"optional field": {[]string{"total, status", "total, note, status"}, []string{"CHANGED Order false", "CHANGED getOrder false"}},
		"scenario":       {[]string{"its status is shipped", "it shows as shipped"}, []string{"CHANGED The customer opens it false"}},
		"rewrapped":      {[]string{"quantity of an order MUST", "quantity of an order\n  MUST"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			next := edited(source, test.edit...)
			second := again(t, next, first.GetFiles())
			got := changesOf(second)
			if slices.ContainsFunc(test.want, func(want string) bool { return !slices.Contains(got, want) }) || test.want == nil && got != nil {
				t.Errorf("got %q, want %q", got, test.want)
			}
			mustPass(t, next, second)
			if third := again(t, next, editedFiles(second, "\n", "\r\n")); !sameFiles(second, third) || changesOf(third) != nil {
				t.Errorf("unchanged input changed a byte, or gave %q", changesOf(third))
			}
		})
	}
}

func TestBrokenEarlierFilesStopNothing(t *testing.T) {
	source := load(t, ordersExample())
	first, next := run(t, request(source)), edited(source, "1 and 20", "1 and 10")
	for _, damage := range [][]string{
		{"paths:", "paths: [}"},
		{"#/components", "missing.yaml#/components"},
		{"responses:", "responses: ~\n      x-old:"},
		{`"properties"`, "<<<<"},
		{`"files":{`, `"files":[`},
		{`"operations":{`, `"changes":[null],"operations":{`},
		{"e", "\x00"},
	} {
		second := again(t, next, editedFiles(first, damage...))
		if mustPass(t, next, second); !sameFiles(second, again(t, next, second.GetFiles())) {
			t.Errorf("%q: the run after changed a byte", damage)
		}
	}
}

func TestStaleFiles(t *testing.T) {
	source := featureSpec(orderEntity+"\n- **Tag**: Has a name.", "Users can create an order")
	first, next := run(t, request(source)), featureSpec(orderEntity, "The total MUST NOT be negative")
	both := []string{"openapi.yaml", "schema/Tag.json"}
	moved := func(name string) []*pb.Document {
		return append(editedFiles(first, "schema/Tag.json", name), workspace.TextDocument(name, file(first, "Tag.json").GetText()))
	}
	for name, test := range map[string]struct {
		source  *pb.Document
		earlier []*pb.Document
		want    []string
	}{
		"no longer made": {next, first.GetFiles(), both},
		"new title":      {edited(next, "Shop", "Store"), first.GetFiles(), both},
		"new file name":  {workspace.TextDocument("shop.md", next.GetText()), first.GetFiles(), both},
		"another source": {workspace.TextDocument("blog.md", edited(next, "Shop", "Blog").GetText()), first.GetFiles(), nil},
		"a copy": {next, append(editedFiles(first),
			workspace.TextDocument("schema/Copy.json", file(first, "Tag.json").GetText())), both},
		"edited":             {next, editedFiles(first, `"title": "Tag"`, `"title": "Mine"`), both[:1]},
		"outside the folder": {next, moved("../Tag.json"), both[:1]},
		"not a schema":       {next, moved("UC-1.openapi.yaml"), both[:1]},
	} {
		if got := again(t, test.source, test.earlier).GetGeneration().GetStaleFiles(); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestCorpusRegenerates(t *testing.T) {
	for _, path := range corpus(t, "spec.md") {
		t.Run(caseName(path), func(t *testing.T) {
			t.Parallel()
			source := load(t, path)
			next := edited(source, " MUST ", " MUST always ", "status", "state")
			second := again(t, next, run(t, request(source)).GetFiles())
			for _, change := range second.GetGeneration().GetChanges() {
				if strings.Contains(change.GetDetail(), "could not be read") {
					t.Errorf("%s: %s", change.GetName(), change.GetDetail())
				}
			}
			if !sameFiles(second, again(t, next, second.GetFiles())) {
				t.Error("unchanged input changed a byte")
			}
		})
	}
}
