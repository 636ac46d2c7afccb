package reports

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"path"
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

// Merged counts each file once, in path order, with a line covered if any run reached it.
func Merged(files []toolchain.FileCoverage) []toolchain.FileCoverage {
	seen := lineTally{}
	for _, file := range files {
		for line, ran := range file.Lines {
			seen.add(file.Path, line, ran)
		}
	}
	return seen.files()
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

// coverageReport has the fields of both Cobertura's <coverage> and JaCoCo's <report>.
type coverageReport struct {
	XMLName xml.Name
	Sources []string `xml:"sources>source"`
	Classes []struct {
		File  string `xml:"filename,attr"`
		Lines []struct {
			Number int     `xml:"number,attr"`
			Hits   float64 `xml:"hits,attr"`
		} `xml:"lines>line"`
	} `xml:"packages>package>classes>class"`
	Clover *struct{} `xml:"project"`
	jacocoGroup
}

type jacocoGroup struct {
	Name     string        `xml:"name,attr"`
	Groups   []jacocoGroup `xml:"group"`
	Packages []struct {
		Name  string `xml:"name,attr"`
		Files []struct {
			Name  string `xml:"name,attr"`
			Lines []struct {
				Number  int `xml:"nr,attr"`
				Covered int `xml:"ci,attr"`
			} `xml:"line"`
		} `xml:"sourcefile"`
	} `xml:"package"`
}

func xmlCoverage(project *toolchain.Project, content []byte) ([]toolchain.FileCoverage, error) {
	var report coverageReport
	if err := DecodeXML(content, &report); err != nil {
		return nil, fmt.Errorf("not Cobertura or JaCoCo XML: %w", err)
	}
	if root := report.XMLName.Local; root != "coverage" && root != "report" || report.Clover != nil {
		return nil, fmt.Errorf("this <%s> is not Cobertura or JaCoCo XML", root)
	}
	locator, seen := NewLocator(project), lineTally{}
	for _, class := range report.Classes {
		file := ""
		for _, source := range report.Sources {
			file = cmp.Or(file, locator.File(path.Join(strings.TrimSpace(source), class.File)))
		}
		file = cmp.Or(file, locator.File(class.File))
		for _, line := range class.Lines {
			seen.add(file, line.Number, line.Hits > 0)
		}
	}
	report.tally(locator, seen)
	return seen.files(), nil
}

func (g jacocoGroup) tally(locator *Locator, seen lineTally) {
	for _, group := range g.Groups {
		group.tally(locator, seen)
	}
	for _, pkg := range g.Packages {
		for _, source := range pkg.Files {
			name := path.Join(pkg.Name, source.Name)
			usual := path.Join("src/main/java", name)
			// A group is a module. Shorter endings find a file whose folder is not its package's, as is usual in Kotlin.
			file := cmp.Or(locator.File(path.Join(g.Name, usual)), locator.File(usual))
			for ending, more := name, true; more && file == ""; _, ending, more = strings.Cut(ending, "/") {
				file = cmp.Or(locator.File(path.Join("src/main/kotlin", ending)), locator.File(ending))
			}
			for _, line := range source.Lines {
				seen.add(file, line.Number, line.Covered > 0)
			}
		}
	}
}
