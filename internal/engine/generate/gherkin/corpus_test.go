package gherkin_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/specreferee/referee/internal/dev/testenv"
)

// What a spec holds is found here with line patterns, which share nothing with the reader.
var (
	comment       = regexp.MustCompile(`(?s)<!--.*?-->`)
	linkTarget    = regexp.MustCompile(`\]\([^)]*\)`)
	listMarker    = regexp.MustCompile(`^\s*(?:\d+[a-z]?\.|[-*])\s+`)
	stepStart     = regexp.MustCompile(`^\s*(?:(?:\d+[a-z]?\.|[-*])\s+)?(?:\*\*(Given|GIVEN|WHEN|When|THEN|Then|AND|And|前提|假如)\*\*|(Given) )`)
	stepKeyword   = regexp.MustCompile(`(?i)\b(?:given|when|then|and|but)\b|\*\*(?:前提|実行|結果|假如|当|那么)\*\*|前提|実行|結果|假如|当|那么`)
	struckHeading = regexp.MustCompile(`(?m)^#+ \S+ ~~.*`)
	declarationOf = regexp.MustCompile(`(?m)^(?:\s*[-*] |\| *|#+ |)\**((?:FR|REQ)[-\d][\w.-]*?)\**(?: \*?\([^)]*\)\*?)?\** *(?::|：|\|)`)
)

// letters keeps what no formatting changes.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, stepKeyword.ReplaceAllString(linkTarget.ReplaceAllString(text, ""), ""))
}

// writtenSteps gives each passage that starts with a keyword, and counts those that start a scenario.
func writtenSteps(text string) (passages []string, scenarios int) {
	open := false
	for line := range strings.Lines(text) {
		match, trimmed := stepStart.FindStringSubmatch(line), strings.TrimSpace(line)
		switch {
		case match != nil:
			passages, open = append(passages, listMarker.ReplaceAllString(line, "")), true
			if slices.Contains([]string{"Given", "WHEN", "前提", "假如"}, match[1]+match[2]) {
				scenarios++
			}
		case trimmed == "" || listMarker.MatchString(line) || strings.HasPrefix(trimmed, "```") || strings.HasPrefix(line, "#"):
			open = false
		case open:
			passages[len(passages)-1] += line
		}
	}
	return passages, scenarios
}

func TestCorpusKeepsEveryScenarioAndRequirement(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, "corpus", "specs"), "*", "spec.md"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d specs: %v", len(paths), err)
	}
	var scenarios, ids int
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			scenarios += compareScenarios(t, string(data))
			ids += compareRequirements(t, string(data))
		})
	}
	t.Logf("%d specs, %d scenarios with keywords, %d requirement ids", len(paths), scenarios, ids)
}

func compareScenarios(t *testing.T, text string) int {
	t.Helper()
	src := read(t, text)
	pickles := readBack(t, src)
	passages, count := writtenSteps(comment.ReplaceAllString(text, ""))
	if len(pickles) != len(src.GetScenarios()) || len(pickles) < count {
		t.Errorf("%d scenarios are written, %d were read, and Cucumber finds %d", count, len(src.GetScenarios()), len(pickles))
	}
	var all strings.Builder
	for _, pickle := range pickles {
		all.WriteString(letters(strings.Join(stepsOf(pickle), " ")) + "\n")
	}
	for _, passage := range passages {
		if !strings.Contains(all.String(), letters(passage)) {
			t.Errorf("no scenario has the words %q", passage)
		}
	}
	return count
}

func compareRequirements(t *testing.T, text string) int {
	t.Helper()
	var written, got []string
	for _, match := range declarationOf.FindAllStringSubmatch(struckHeading.ReplaceAllString(comment.ReplaceAllString(text, ""), ""), -1) {
		// An id over numbered parts (FR-1 over FR-1.1) is their heading.
		if !strings.Contains(text, "**"+match[1]+".1**") {
			written = append(written, match[1])
		}
	}
	for _, requirement := range read(t, text).GetRequirements() {
		if requirement.GetConfidence() == 0 {
			got = append(got, requirement.GetId())
		}
	}
	if !slices.Equal(got, written) {
		t.Errorf("read the ids\n%v, but these are written:\n%v", got, written)
	}
	return len(written)
}
