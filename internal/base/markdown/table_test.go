package markdown_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/markdown"
)

func TestTables(t *testing.T) {
	tables, err := markdown.Tables("m.md",
		"Above\n| A | **B** |\n|:--|--:|\n| `x\\|y` |\n| 1 | 2 | 3 |\n\n- item\n\n  C | D\n  -|-\n  4 | 5\n\n```\n| E |\n|-|\n```")
	var got []string
	for _, table := range tables {
		for _, row := range table.Rows {
			got = append(got, fmt.Sprintf("%s:%d %q %q", row.Location.GetPath(), row.Location.GetLine(), table.Header, row.Cells))
		}
	}
	want := []string{"m.md:4 [\"A\" \"B\"] [\"`x|y`\" \"\"]", `m.md:5 ["A" "B"] ["1" "2 | 3"]`, `m.md:11 ["C" "D"] ["4" "5"]`}
	if err != nil || len(tables) != 2 || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestTablesUndoWriteTable(t *testing.T) {
	pieces := strings.Split("a,1,車, ,\\,|,`,*,_,[,],(,),<,>,!,&,amp;,#,-,.,~,<!--,-->,<br>,{id}", ",")
	random := rand.New(rand.NewPCG(1, 2))
	cell := func() string {
		var text strings.Builder
		for range random.IntN(8) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return strings.Join(strings.Fields(text.String()), " ")
	}
	for range 3000 {
		header, cells := []string{"A", "B"}, []string{cell(), cell()}
		var out strings.Builder
		markdown.WriteTable(&out, header, [][]string{cells})
		tables, err := markdown.Tables("m.md", out.String())
		if err != nil || len(tables) != 1 || len(tables[0].Rows) != 1 || !slices.Equal(tables[0].Rows[0].Cells, cells) {
			t.Fatalf("%q came back as %v, %v", cells, tables, err)
		}
	}
}

func TestTablesHoldADocumentWithoutAnyToTheLimit(t *testing.T) {
	if _, err := markdown.Tables("m.md", strings.Repeat("> ", 5000)); err == nil || !strings.Contains(err.Error(), "200 levels") {
		t.Errorf("got %v", err)
	}
}
