package reports

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"path"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
)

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
			// A group is a module. The bare name finds a file whose folder is not its package's.
			file := cmp.Or(locator.File(path.Join(g.Name, usual)), locator.File(usual), locator.File(name), locator.File(source.Name))
			for _, line := range source.Lines {
				seen.add(file, line.Number, line.Covered > 0)
			}
		}
	}
}
