package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/engine/gate/acceptance"
	"github.com/specreferee/referee/internal/engine/gate/migrations"
)

// scan is what the checks keep of every source file, in path order.
type scan struct{ files []scanned }

// scanned is what they keep of one. The tree is dropped at once, so memory
// grows with the facts and not with the code.
type scanned struct {
	path  string
	lines int
	// generator says what writes the file, if people do not.
	generator string
	// claimsGenerated says that its header or name says so, rightly or not.
	claimsGenerated bool
	// foreign names its language, if that is not parsed.
	foreign     string
	test        bool
	errorLine   int
	unavailable string
	// mayHoldRoutes says, of a file that was not parsed, that parity cannot do without it.
	mayHoldRoutes bool
	waivers       []*waiver

	stubs      *stubs.Facts
	tests      *testcases.Facts
	parity     *outline.Facts
	acceptance *acceptance.Facts
	migrations *migrations.Facts
}

func scanFiles(ctx context.Context, j *job) *scan {
	sources := slices.DeleteFunc(slices.Clone(j.code.Files), func(name string) bool { return !j.code.IsSource(name) })
	return &scan{iter.Map(sources, func(name *string) scanned {
		if ctx.Err() != nil {
			return scanned{}
		}
		return j.scanFile(*name)
	})}
}

func (j *job) scanFile(name string) scanned {
	file := j.code.Parse(name)
	s := scanned{
		path: name, lines: countLines(file.Text), test: file.IsTest, foreign: file.Foreign,
		generator: file.Generator, claimsGenerated: syntax.IsGenerated(name, file.Text),
		errorLine: file.ErrorLine, unavailable: file.Unavailable,
	}
	if j.chosen[migrationsID] {
		s.migrations = migrations.Scan(file)
	}
	if file.Unavailable != "" || file.Language == "" {
		s.mayHoldRoutes, s.waivers = outline.Concerns(file), waiversInText(name, file.Text)
		return s
	}
	s.waivers = waiversIn(file)
	hasCriteria := j.criteria != nil
	if j.chosen[stubKeywordsID] || j.chosen[stubBodiesID] || j.chosen[coverageID] || hasCriteria {
		s.stubs = stubs.Scan(file)
	}
	if j.chosen[testsID] || hasCriteria {
		s.tests = testcases.Scan(file)
	}
	if j.chosen[parityID] {
		s.parity = outline.Scan(file)
	}
	s.acceptance = j.criteria.Scan(file)
	return s
}

func countLines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}

// file finds a source file by its path.
func (s *scan) file(name string) (scanned, bool) {
	at, found := slices.BinarySearchFunc(s.files, name, func(file scanned, name string) int { return strings.Compare(file.path, name) })
	if !found {
		return scanned{}, false
	}
	return s.files[at], true
}

// factsOf gathers one check's facts from the files that have any.
func factsOf[Facts any](s *scan, pick func(scanned) *Facts) []*Facts {
	var all []*Facts
	for _, file := range s.files {
		if facts := pick(file); facts != nil {
			all = append(all, facts)
		}
	}
	return all
}

func (s *scan) stubs() []*stubs.Facts {
	return factsOf(s, func(file scanned) *stubs.Facts { return file.stubs })
}

func (s *scan) tests() []*testcases.Facts {
	return factsOf(s, func(file scanned) *testcases.Facts { return file.tests })
}

func (s *scan) marks() []*acceptance.Facts {
	return factsOf(s, func(file scanned) *acceptance.Facts { return file.acceptance })
}
