// Package links ties tests and functions to the requirements and criteria that they name. The gate and the trace both use it.
package links

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/spec/ids"
)

// Spec is a document whose ids code may name.
type Spec struct {
	// Names holds what code may call it. Without any, it is meant wherever no other is named.
	Names []string
	IDs   []string
}

// Linker knows the ids of all the specs of a code base. It is safe for concurrent use.
type Linker struct {
	index ids.Index
	// byName holds the spec that has each name, and byID those that have each id, by key.
	byName map[string]*Spec
	byID   map[string][]*Spec
	has    map[specID]bool
	// foreignNames holds the specs with a name that the index cannot find, as it is not in Latin letters.
	foreignNames map[string]*Spec
	nameless     *Spec
}

type specID struct {
	spec *Spec
	key  string
}

// New makes a linker. Of two specs with one name, the first has it.
func New(specs []*Spec) *Linker {
	l := &Linker{byName: map[string]*Spec{}, byID: map[string][]*Spec{}, has: map[specID]bool{}, foreignNames: map[string]*Spec{}}
	for _, spec := range slices.Backward(specs) {
		for _, name := range spec.Names {
			l.byName[l.index.Add(name)] = spec
			if strings.ContainsFunc(name, func(r rune) bool { return r > '~' }) {
				l.foreignNames[name] = spec
			}
		}
		for _, id := range spec.IDs {
			if key := l.index.Add(id); !l.has[specID{spec, key}] {
				l.byID[key], l.has[specID{spec, key}] = append(l.byID[key], spec), true
			}
		}
	}
	if len(specs) > 0 && len(specs[0].Names) == 0 {
		l.nameless = specs[0]
	}
	return l
}

// KeysIn gives the keys of the ids that prose names.
func (l *Linker) KeysIn(text string) (keys []string) {
	for _, hit := range l.index.Find(ids.Plain(text)) {
		if l.byID[hit.Key] != nil {
			keys = append(keys, hit.Key)
		}
	}
	return keys
}

// SpecCode matches the name of a spec such as SPEC-008 or SPEC-AUTH-001.
var SpecCode = lazy.Regexp(`\bSPEC(?:-[A-Z][A-Z0-9]*)*-\d+`)

// Mark is a test or a function that names an id.
type Mark struct {
	Path string
	// Line is where the id stands.
	Line int
	// Test is set for a test, which is no group.
	Test *testcases.Test
	// Function is set otherwise, with the line that declares it.
	Function string
	Declared int

	// The spec of id is nil where several have the id, and nothing says which is meant.
	id specID
}

// Marks is what one file names.
type Marks []Mark

// Links holds the marks of a code base.
type Links map[specID][]Mark

// Gather joins the marks of the files.
func Gather(files []*Marks) Links {
	all := Links{}
	for _, marks := range files {
		for _, mark := range *marks {
			all[mark.id] = append(all[mark.id], mark)
		}
	}
	return all
}

// Of gives the marks that name one of a spec's ids. Those that are unsure may mean another spec, and do not count.
func (all Links) Of(spec *Spec, names ...string) (sure, unsure []Mark) {
	for _, id := range names {
		key := ids.Key(id)
		sure = append(sure, all[specID{spec, key}]...)
		if unsure == nil {
			unsure = all[specID{nil, key}]
		}
	}
	return sure, unsure
}

// Distinct keeps the first mark of each test and function.
func Distinct(marks []Mark) []Mark {
	seen := map[Mark]bool{}
	return slices.DeleteFunc(slices.Clone(marks), func(mark Mark) bool {
		holder := Mark{Path: mark.Path, Test: mark.Test, Declared: mark.Declared}
		isRepeat := seen[holder]
		seen[holder] = true
		return isRepeat
	})
}

// Standing is what a test shows of the thing that it names.
type Standing int

// The standings. Only Passed is evidence for it.
const (
	NoResult Standing = iota
	Passed
	Failed
	Skipped
	AssertsNothing
	// RanNoSubtest is a test that passed because all of its subtests were skipped.
	RanNoSubtest
)

// Weigh says what a test shows. statuses gives how the cases of a test ended.
func Weigh(test *testcases.Test, statuses func(*testcases.Test) []pb.Status) Standing {
	if test.Skip == testcases.AlwaysSkipped {
		return Skipped
	}
	isSkipped := func(test *testcases.Test) bool {
		ended := statuses(test)
		return test.Skip == testcases.AlwaysSkipped ||
			slices.Contains(ended, pb.Status_STATUS_SKIP) && !slices.Contains(ended, pb.Status_STATUS_PASS)
	}
	switch ended := statuses(test); {
	case slices.Contains(ended, pb.Status_STATUS_FAIL):
		return Failed
	case isSkipped(test):
		return Skipped
	case !test.Asserts:
		return AssertsNothing
	case len(test.Children) > 0 && lists.Count(test.Children, isSkipped) == len(test.Children):
		return RanNoSubtest
	case len(ended) > 0:
		return Passed
	}
	return NoResult
}

func (s Standing) String() string {
	return [...]string{"did not run", "passed", "failed", "is skipped", "asserts nothing", "ran none of its subtests"}[s]
}
