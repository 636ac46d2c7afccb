// Package facts parses each source file of a run once, and keeps what the checks read from it.
// The syntax tree is dropped at once, so memory grows with the facts and not with the code.
package facts

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	_ "github.com/specreferee/referee/internal/code/lang" // It registers the languages.
	"github.com/specreferee/referee/internal/code/lang/gherkin"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// The facts that more than one engine reads.
var (
	Stubs  = Define("stubs", stubs.Scan)
	Tests  = Define("tests", testcases.Scan)
	Routes = Define("routes", outline.Scan)
)

// Kind is one sort of fact. A check names the kinds that it reads in its Facts.
type Kind[T any] struct {
	name      string
	read      func(*syntax.File) *T
	needsTree bool
}

// Define makes a kind of fact of the files that could be parsed. read gives nil where it finds nothing.
func Define[T any](name string, read func(*syntax.File) *T) *Kind[T] {
	return &Kind[T]{name, read, true}
}

// DefineOnText is Define for a fact that every source file may have, parsed or not.
func DefineOnText[T any](name string, read func(*syntax.File) *T) *Kind[T] {
	return &Kind[T]{name, read, false}
}

// FactName implements check.Fact.
func (k *Kind[T]) FactName() string { return k.name }

func (k *Kind[T]) readFrom(file *syntax.File) any {
	if k.needsTree && (file.Unavailable != "" || file.Language == "") {
		return (*T)(nil)
	}
	return k.read(file)
}

// Of gives the fact of one file, or nil. To ask for a kind that no check named is a fault of the caller.
func (k *Kind[T]) Of(file *File) *T {
	at := slices.Index(file.store.kinds, check.Fact(k))
	if at < 0 {
		panic("no check of this run names the fact " + k.name)
	}
	fact, _ := file.values[at].(*T) // A cancelled run has none.
	return fact
}

// All gives the facts of the files that have one, in path order.
func (k *Kind[T]) All(store *Store) (all []*T) {
	for _, file := range store.Files() {
		if fact := k.Of(file); fact != nil {
			all = append(all, fact)
		}
	}
	return all
}

// File is what is known of every source file.
type File struct {
	Path   string
	Lines  int
	IsTest bool
	// Generator says what writes the file, if people do not. ClaimsGenerated says that its header or name says so, rightly or not.
	Generator       string
	ClaimsGenerated bool
	// Foreign names its language, if that is not parsed.
	Foreign string
	// ErrorLine is the first line that could not be parsed, and Unavailable says why none could.
	ErrorLine   int
	Unavailable string
	// MayHideRoutes says, of a file that is unavailable, that routes or calls may be in it.
	MayHideRoutes bool
	// HasUnreadLanguage says that routes and calls are not read in its language.
	HasUnreadLanguage bool

	store  *Store
	values []any
}

// Store holds the facts of a code base's source files. It is safe for concurrent use.
type Store struct {
	kinds []check.Fact
	// Files gives them in path order. The first call reads them all.
	Files func() []*File
}

// NewStore makes a store of the kinds of fact that some checks name.
func NewStore(ctx context.Context, code *codebase.Codebase, kinds []check.Fact) *Store {
	s := &Store{}
	for _, kind := range kinds {
		if !slices.Contains(s.kinds, kind) {
			s.kinds = append(s.kinds, kind)
		}
	}
	s.Files = sync.OnceValue(func() []*File {
		sources := slices.DeleteFunc(slices.Clone(code.Files), func(name string) bool { return !code.IsSource(name) })
		files := iter.Map(sources, func(name *string) *File {
			if ctx.Err() != nil {
				return &File{Path: *name, store: s, values: make([]any, len(s.kinds))}
			}
			return s.keep(code.Parse(*name))
		})
		files = append(files, lists.Map(gherkin.Bound(code), s.keep)...)
		slices.SortFunc(files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
		return files
	})
	return s
}

func (s *Store) keep(parsed *syntax.File) *File {
	file := &File{
		Path: parsed.Path, IsTest: parsed.IsTest, Generator: parsed.Generator, ClaimsGenerated: syntax.IsGenerated(parsed.Path, parsed.Text),
		Foreign: parsed.Foreign, ErrorLine: parsed.ErrorLine, Unavailable: parsed.Unavailable,
		MayHideRoutes: parsed.Unavailable != "" && outline.Concerns(parsed), store: s,
		HasUnreadLanguage: outline.UnreadLanguage(parsed.Language, parsed.Foreign) != "",
	}
	if parsed.Text != "" {
		file.Lines = strings.Count(strings.TrimSuffix(parsed.Text, "\n"), "\n") + 1
	}
	for _, kind := range s.kinds {
		file.values = append(file.values, kind.(interface{ readFrom(*syntax.File) any }).readFrom(parsed))
	}
	return file
}

// File finds a source file by its path, or gives nil.
func (s *Store) File(name string) *File {
	files := s.Files()
	if at, found := slices.BinarySearchFunc(files, name,
		func(file *File, name string) int { return strings.Compare(file.Path, name) }); found {
		return files[at]
	}
	return nil
}
