package behaviordoc_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
)

const clean = `## Target
- Type: API
- URL: http://127.0.0.1:1
- Allowed fixtures: 'mes données/é.csv', '$KEY'

## User Tasks
- Save a note.
  '''steps
  GET /a
  expect status 200
  '''
- It is only prose.

## Anti-Cheat Probes
- Only prose here too.
- And more.
`

func summary(c *behaviordoc.Contract) string {
	return strings.ToLower(fmt.Sprint(c.Target.GetType(), c.Target.GetUrl(), c.Fixtures, c.Variables, outline(c)))
}

func TestAContractReadsTheSameHoweverItIsTyped(t *testing.T) {
	want, err := parse(t, clean)
	if err != nil || len(want.Clauses) != 4 {
		t.Fatal(want, err)
	}
	for _, form := range [][2]string{
		{`\n`, "\r\n"},
		{`\n`, "\r"},
		{`\n`, " \t\n"},
		{`\A`, "Notes\n=====\n\nDraft 2\n\n"},
		{`\A`, "---\ntitle: Notes\n---\n"},
		{`^- `, "* "},
		{`^- `, "+ "},
		{`^- `, "• "},
		{`^- `, "– "},
		{`^- `, "-\u00a0"},
		{`^  `, "\t"},
		{`^  `, "\u00a0\u00a0"},
		{`^  `, ""},
		{`: `, "："},
		{`: `, " : "},
		{`: `, ":\t"},
		{` note`, "\n  note"},
		{` prose`, "\nprose"},
		{`données/`, `données\`},
		{`^## `, "##"},
		{`^## `, "＃＃\u3000"},
		{`^## `, "##\t"},
		{`^## `, "\u200b## "},
		{`^## `, ""},
		{`^## (.*)`, "$1："},
		{`\n## (.*)`, "$1"},
		{`steps`, " Steps:"},
		{`steps`, "{.steps}"},
		{`http`, "HTTP"},
		{`status `, "status\t\\\n  "},
	} {
		got, err := parse(t, regexp.MustCompile("(?m)"+form[0]).ReplaceAllString(clean, form[1]))
		if err != nil {
			t.Errorf("%q: %v", form, err)
		} else if summary(got) != summary(want) {
			t.Errorf("%q: got %s", form, summary(got))
		}
	}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		data, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte(strings.ToUpper(strings.ReplaceAll(clean, "'", "`"))))
		if got, err := behaviordoc.Parse(t.Context(), &pb.Document{Content: &pb.Document_Data{Data: data}}); err != nil ||
			summary(got) != summary(want) {
			t.Errorf("in UTF-16 and capitals: %v, %v", got, err)
		}
	}
}

func TestWhatOnlyLooksLikeAClauseIsNotDropped(t *testing.T) {
	for _, line := range []string{"2.It is", "-It is", "(2) It is", "b) It is", "2．It is", "② It is", "✅ It is", "<!-- It is"} {
		c, err := parse(t, strings.Replace(clean, "- It is", line, 1))
		if err == nil && len(c.Clauses) != 4 || err != nil && !strings.Contains(err.Error(), "c.md:12") {
			t.Errorf("%q: %v", line, err)
		}
	}
}

func TestDeepJSONInAStepNamesTheLimit(t *testing.T) {
	for _, opening := range []string{"[", "[\n  "} {
		_, err := parse(t, strings.Replace(clean, "GET /a", "POST /a "+strings.Repeat(opening, 5000)+strings.Repeat("]", 5000), 1))
		if err == nil || !strings.Contains(err.Error(), "limit of 200 levels") {
			t.Errorf("%q: got %v", opening, err)
		}
	}
}
