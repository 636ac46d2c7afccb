package acceptance

import (
	"os"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestCorpusGivesTheLabelledCriteria(t *testing.T) {
	read := func(name string) string {
		content, err := os.ReadFile(testenv.Shared(t, "corpus", "acceptance", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	for _, row := range strings.Split(strings.TrimSpace(read("expected.tsv")), "\n")[1:] {
		cells := strings.Split(row, "\t")
		text := read(cells[0])
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), "# Notes of the team\n\n" + text} {
			if got := idsOf(t, cells[0], saved); got != cells[2] {
				t.Errorf("%s:\n got %s\nwant %s", cells[0], got, cells[2])
			}
		}
	}
}
