package stubs

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// labelled reads an archive, and takes the marks out so that they are no comments to the checks.
func labelled(t *testing.T, archivePath string) (files, want map[string]string) {
	t.Helper()
	archive, err := txtar.ParseFile(archivePath)
	if err != nil {
		t.Fatal(err)
	}
	mark := regexp.MustCompile(`\s+(?://|#) want (stub\.[a-z-]+)$`)
	files, want = map[string]string{}, map[string]string{}
	for _, file := range archive.Files {
		lines := strings.Split(string(file.Data), "\n")
		for i, line := range lines {
			if match := mark.FindStringSubmatch(line); match != nil {
				want[fmt.Sprintf("%s:%d", file.Name, i+1)] = match[1]
				lines[i] = strings.TrimSuffix(line, match[0])
			}
		}
		files[file.Name] = strings.Join(lines, "\n")
	}
	return files, want
}

func TestLabelledSet(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	fired := map[string]bool{}
	for _, archive := range archives {
		for _, newline := range []string{"\n", "\r\n"} {
			files, want := labelled(t, archive)
			for name, text := range files {
				files[name] = strings.ReplaceAll(text, "\n", newline)
			}
			p := scanFiles(t, files)
			findings := p.bodies(t).GetFindings()
			if strings.Contains(archive, "keywords") {
				findings = append(findings, p.keywords(t).GetFindings()...)
			}
			for _, finding := range findings {
				place := fmt.Sprintf("%s:%d", finding.GetLocation().GetPath(), finding.GetLocation().GetLine())
				fired[finding.GetRule()] = true
				if want[place] != finding.GetRule() {
					t.Errorf("%s %q %s: got %s, want %q: %v %s",
						archive, newline, place, finding.GetRule(), want[place], finding.GetSubjects(), finding.GetMessage())
				}
				delete(want, place)
			}
			for _, place := range slices.Sorted(maps.Keys(want)) {
				t.Errorf("%s %q %s: missed %s", archive, newline, place, want[place])
			}
		}
	}
	for _, rule := range Rules() {
		if !fired[rule.ID] {
			t.Errorf("no case shows %s", rule.ID)
		}
	}
}

func TestDocstringThatMentionsNotImplementedErrorIsNoStub(t *testing.T) {
	p := scanFiles(t, map[string]string{"codec.py": `def encode(frame: bytes, codec: str) -> bytes:
    """Encode a frame. An unknown codec will raise NotImplementedError."""
    return CODECS[codec].encode(frame)


def block_size() -> int:
    """Never raises NotImplementedError."""
    return 512
`})
	if findings := append(p.bodies(t).GetFindings(), p.keywords(t).GetFindings()...); len(findings) > 0 {
		t.Errorf("got %v, want no finding", findings)
	}
}
