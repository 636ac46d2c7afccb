package migrations

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// run gives the result, and its findings as "path:line rule".
func run(t *testing.T, dir string, options codebase.Options) (*pb.CheckResult, []string) {
	t.Helper()
	code, err := codebase.Open(t.Context(), dir, options)
	if err != nil {
		t.Fatal(err)
	}
	defer code.Close()
	var facts []*Facts
	for _, name := range code.Files {
		if syntax.LanguageOf(name) == "" {
			continue
		}
		if found := Scan(code.Parse(name)); found != nil {
			facts = append(facts, found)
		}
	}
	result, err := check.Try(t.Context(), func(pass *check.Pass) error { return Check(t.Context(), pass, code, facts) })
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, finding := range result.GetFindings() {
		if finding.GetMessage() == "" || finding.GetRemedy() == "" {
			t.Errorf("incomplete finding: %v", finding)
		}
		found = append(found, fmt.Sprintf("%s:%d %s", finding.GetLocation().GetPath(),
			finding.GetLocation().GetLine(), strings.TrimPrefix(finding.GetRule(), "migration.")))
	}
	slices.Sort(found)
	return result, found
}

// An expectation sits on its line; one about the whole file says want-file.
var wanted = regexp.MustCompile(`want(-file)? ([a-z-]+)`)

func TestTools(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	fired := map[string]bool{"edited": true, "out-of-order": true, "destructive-documented": true} // See TestChange.
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		clean, saved := map[string]string{}, map[string]string{}
		var want []string
		for _, file := range archive.Files {
			clean[file.Name], saved[file.Name] = string(file.Data), "\ufeff"+strings.ReplaceAll(string(file.Data), "\n", "\r\n")
			for index, line := range strings.Split(string(file.Data), "\n") {
				for _, match := range wanted.FindAllStringSubmatch(line, -1) {
					number := index + 1
					if match[1] != "" {
						number = 0
					}
					want, fired[match[2]] = append(want, fmt.Sprintf("%s:%d %s", file.Name, number, match[2])), true
				}
			}
		}
		slices.Sort(want)
		for _, files := range []map[string]string{clean, saved} {
			dir := t.TempDir()
			write(t, dir, files)
			if _, got := run(t, dir, codebase.Options{All: true}); !slices.Equal(got, want) {
				t.Errorf("%s: got\n%s\nwant\n%s", name, strings.Join(got, "\n"), strings.Join(want, "\n"))
				break
			}
		}
	}
	for _, rule := range Rules() {
		if !fired[strings.TrimPrefix(rule.ID, "migration.")] {
			t.Errorf("no case for %s", rule.ID)
		}
	}
}

func TestStatusWithoutFindings(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"SKIP":    {"queries/1_report.sql": "DELETE FROM totals;", "app.py": "x = 1\n"},
		"BLOCKED": {"versions/a.py": "revision = 'a'\ndown_revision = None\ndef upgrade(:\n"},
		"PASS":    {"db/1_a.up.sql": "CREATE TABLE a (id int);", "db/1_a.down.sql": "DROP TABLE a;"},
	} {
		dir := t.TempDir()
		write(t, dir, files)
		if result, _ := run(t, dir, codebase.Options{}); !strings.Contains(result.GetStatus().String(), want) {
			t.Errorf("want %s, got %v", want, result)
		}
	}
}

func TestChange(t *testing.T) {
	program := testenv.Tool(t, "git")
	type files = map[string]string
	drop := files{"db/7_c.up.sql": "DROP TABLE carts;", "db/7_c.down.sql": "CREATE TABLE carts (id int);"}
	const trailer = "Tidy\n\nReversibility: the rows are in the nightly export"
	add, commit := []string{"add", "."}, func(message string) []string { return []string{"commit", "--allow-empty", "-m", message} }
	for name, c := range map[string]struct {
		files files
		git   [][]string
		want  []string
	}{
		"old faults":        {files{"notes.txt": "x"}, nil, nil},
		"uncommitted drop":  {drop, nil, []string{"db/7_c.up.sql:1 destructive"}},
		"plain commit":      {drop, [][]string{add, commit("Constraint: a subject is no trailer")}, []string{"db/7_c.up.sql:1 destructive"}},
		"trailer":           {drop, [][]string{add, commit(trailer)}, []string{"db/7_c.up.sql:1 destructive-documented"}},
		"later trailer":     {drop, [][]string{add, commit("Drop"), commit(trailer)}, []string{"db/7_c.up.sql:1 destructive-documented"}},
		"trailer elsewhere": {drop, [][]string{{"rm", "readme.txt"}, commit(trailer)}, []string{"db/7_c.up.sql:1 destructive"}},
		"deleted down":      {nil, [][]string{{"rm", "db/5_b.down.sql"}}, []string{"db/5_b.down.sql:0 edited", "db/5_b.up.sql:0 no-way-down"}},
		"deleted revision":  {nil, [][]string{{"rm", "migrations/a.py"}}, []string{"migrations/a.py:0 edited"}},
		"edit": {files{
			"db/5_b.up.sql": "DROP TABLE old;\nDELETE FROM b;",
		}, nil, []string{"db/5_b.up.sql:0 edited", "db/5_b.up.sql:2 destructive"}},
		"early version": {files{"db/3_c.up.sql": "VACUUM;", "db/3_c.down.sql": "VACUUM;"}, nil, []string{"db/3_c.up.sql:0 out-of-order"}},
		"taken version": {files{
			"db/05_a.up.sql": "VACUUM;", "db/05_a.down.sql": "VACUUM;",
		}, nil, []string{"db/05_a.up.sql:0 duplicate-version"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			git := func(commands ...[]string) {
				for _, args := range commands {
					args = append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)
					if output, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput(); err != nil {
						t.Fatalf("%v: %s", err, output)
					}
				}
			}
			write(t, dir, files{
				"readme.txt": "x", "db/1_a.up.sql": "DROP TABLE older;", "migrations/a.py": "revision = 'a'\ndown_revision = None\n",
				"db/5_b.up.sql": "DROP TABLE old;\nDELETE FROM b\nWHERE id = 1;", "db/5_b.down.sql": "CREATE TABLE old (id int);",
			})
			git([]string{"init"}, add, commit("Start"), []string{"tag", "base"})
			write(t, dir, c.files)
			git(c.git...)
			if _, got := run(t, dir, codebase.Options{Base: "base"}); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
