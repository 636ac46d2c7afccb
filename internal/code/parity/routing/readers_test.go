package routing_test

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/specreferee/referee/internal/code/codebase"
	_ "github.com/specreferee/referee/internal/code/lang" // It registers the languages.
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/parity/routing"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// An archive starts with an application's files. Each "case NAME" says what is served, one "FATE METHOD PATH" to a line,
// once the files that follow it are laid over the application's.
func TestWhatIsServed(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		application, cases := map[string]string{}, map[string]map[string]string{}
		files := application
		for _, file := range archive.Files {
			if title, isCase := strings.CutPrefix(file.Name, "case "); isCase {
				files = maps.Clone(application)
				cases[title], file.Name = files, "fates"
			}
			files[file.Name] = string(file.Data)
		}
		for title, files := range cases {
			t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar")+"/"+title, func(t *testing.T) { compareFates(t, files) })
		}
	}
}

func compareFates(t *testing.T, files map[string]string) {
	t.Helper()
	server := serverOf(t, files)
	for line := range strings.Lines(files["fates"]) {
		words := strings.Fields(line)
		match := server.Implementing(routing.Request{Method: words[1], Path: routing.Patterns(words[2])[0]})
		got := "uncertain"
		switch {
		case match.Route == nil:
			got = "absent"
		case match.IsCertain():
			got = "served"
		case match.Doubt == routing.NoAction:
			got = "actionless"
		}
		if got != words[0] {
			t.Errorf("%s %s is %s, want %s", words[1], words[2], got, words[0])
		}
	}
}

func serverOf(t *testing.T, files map[string]string) *routing.Server {
	t.Helper()
	tree := testenv.NewTree(t)
	for name, text := range files {
		tree.Write(name, text)
	}
	code, err := codebase.Open(t.Context(), tree.Dir, codebase.Options{All: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = code.Close() })
	var facts []*outline.Facts
	for _, name := range code.Files {
		if syntax.LanguageOf(name) == "" {
			continue
		}
		if found := outline.Scan(code.Parse(name)); found != nil {
			facts = append(facts, found)
		}
	}
	return routing.Find(t.Context(), evaluate.Link(t.Context(), facts), code)
}
