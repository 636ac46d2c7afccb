package reports

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
)

// Coverage reads a Go profile, LCOV, Cobertura or JaCoCo, told by its content.
// Files come in path order, and those outside the code base are left out.
func Coverage(project *toolchain.Project, content []byte) ([]toolchain.FileCoverage, error) {
	if bytes.HasPrefix(content, []byte("mode:")) { // It may be past the limit for a document.
		return GoProfile(project, bytes.NewReader(content))
	}
	text, err := asText(content)
	if err != nil {
		return nil, err
	}
	switch text = strings.TrimSpace(text); {
	case strings.HasPrefix(text, "mode:"):
		return GoProfile(project, strings.NewReader(text))
	case strings.HasPrefix(text, "<"):
		return xmlCoverage(project, content)
	case text == "" || strings.HasPrefix(text, "SF:") || strings.HasPrefix(text, "TN:") || strings.Contains(text, "\nSF:"):
		return LCOV(project, content)
	}
	return nil, errors.New("not a Go profile, LCOV, Cobertura or JaCoCo")
}

// LCOV reads a trace file's line records. Records for one file merge.
func LCOV(project *toolchain.Project, content []byte) ([]toolchain.FileCoverage, error) {
	text, err := asText(content)
	if err != nil {
		return nil, err
	}
	locator, seen, file := NewLocator(project), lineTally{}, ""
	for index, record := range strings.Split(text, "\n") {
		switch kind, value, _ := strings.Cut(strings.TrimSpace(record), ":"); kind {
		case "SF":
			file = locator.File(value)
		case "DA":
			number, rest, _ := strings.Cut(value, ",")
			count, _, _ := strings.Cut(rest, ",")
			line, badLine := strconv.Atoi(number)
			hits, badHits := strconv.ParseFloat(count, 64)
			if badLine != nil || badHits != nil {
				return nil, fmt.Errorf("line %d of the LCOV report is not DA:LINE,COUNT", index+1)
			}
			seen.add(file, line, hits > 0)
		case "end_of_record":
			file = ""
		}
	}
	return seen.files(), nil
}

// lineTally says of each line of each file whether any record saw it run.
type lineTally map[string]map[int]bool

func (t lineTally) add(file string, line int, ran bool) {
	if file == "" {
		return
	}
	if t[file] == nil {
		t[file] = map[int]bool{}
	}
	t[file][line] = t[file][line] || ran
}

func (t lineTally) files() (files []toolchain.FileCoverage) {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		file := toolchain.FileCoverage{Path: name, Total: len(t[name]), Lines: t[name]}
		for _, ran := range file.Lines {
			if ran {
				file.Covered++
			}
		}
		files = append(files, file)
	}
	return files
}
