package stubs

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sourcegraph/conc/iter"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/syntax"
)

// project is a scanned folder.
type project struct {
	code  *codebase.Codebase
	facts []*Facts
}

func scanFolder(tb testing.TB, dir string) project {
	tb.Helper()
	code, err := codebase.Open(tb.Context(), dir, codebase.Options{All: true})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { code.Close() })
	p := project{code: code}
	for _, facts := range iter.Map(code.Files, func(path *string) *Facts {
		if syntax.LanguageOf(*path) == "" {
			return nil
		}
		return Scan(code.Parse(*path))
	}) {
		if facts != nil {
			p.facts = append(p.facts, facts)
		}
	}
	return p
}

func scanFiles(t *testing.T, files map[string]string) project {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return scanFolder(t, dir)
}

func try(tb testing.TB, run func(*check.Pass)) *pb.CheckResult {
	tb.Helper()
	result, err := check.Try(tb.Context(), func(pass *check.Pass) error {
		run(pass)
		return nil
	})
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func (p project) bodies(tb testing.TB) *pb.CheckResult {
	tb.Helper()
	return try(tb, func(pass *check.Pass) { CheckBodies(pass, p.code, p.facts, nil) })
}

func (p project) keywords(tb testing.TB) *pb.CheckResult {
	tb.Helper()
	return try(tb, func(pass *check.Pass) { CheckKeywords(pass, p.code, p.facts) })
}
