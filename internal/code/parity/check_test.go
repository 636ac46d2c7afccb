package parity

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// openTree outlines a folder that holds the files.
func openTree(t *testing.T, files map[string]string) (*codebase.Codebase, []*outline.Facts) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	code, err := codebase.Open(t.Context(), dir, codebase.Options{All: true})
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
	return code, facts
}

func checkTree(t *testing.T, files map[string]string) *pb.CheckResult {
	t.Helper()
	return checkHearing(t, files, nil)
}

func checkHearing(t *testing.T, files map[string]string, witness Witness) *pb.CheckResult {
	t.Helper()
	code, facts := openTree(t, files)
	waivers := func(path string) string {
		_, reason, _ := strings.Cut(files[path], UnreadWaiver)
		return reason
	}
	result, err := check.Try(t.Context(), func(pass *check.Pass) error { return Check(t.Context(), pass, code, facts, waivers, witness) })
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// An expectation is a comment on its line: "want no-route".
var expectation = regexp.MustCompile(`\bwant ([a-z]+(?:-[a-z]+)+)`)

// readFixture gives an archive's files, and its expectations as "path:line rule".
func readFixture(t *testing.T, name string) (files map[string]string, want []string) {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	files = map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
		for index, line := range strings.Split(string(file.Data), "\n") {
			for _, match := range expectation.FindAllStringSubmatch(line, -1) {
				want = append(want, fmt.Sprintf("%s:%d parity.%s", file.Name, index+1, match[1]))
			}
		}
	}
	return files, want
}

func compareFindings(t *testing.T, result *pb.CheckResult, want []string) {
	t.Helper()
	// A fixture that expects no finding must not pass by being left unread.
	if status := result.GetStatus(); status == pb.Status_STATUS_SKIP || status == pb.Status_STATUS_BLOCKED {
		t.Errorf("%v: %s", status, result.GetEvidence())
	}
	missing := slices.Clone(want)
	for _, finding := range result.GetFindings() {
		got := fmt.Sprintf("%s:%d %s", finding.GetLocation().GetPath(), finding.GetLocation().GetLine(), finding.GetRule())
		if finding.GetMessage() == "" || finding.GetRemedy() == "" && finding.GetSeverity() != check.Note {
			t.Errorf("incomplete finding: %v", finding)
		}
		if index := slices.Index(missing, got); index >= 0 {
			missing = slices.Delete(missing, index, index+1)
		} else {
			t.Errorf("surplus %s: %s", got, finding.GetMessage())
		}
	}
	for _, expected := range missing {
		t.Errorf("missing %s (%s)", expected, result.GetEvidence())
	}
}

func TestFixtures(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	var expected []string
	for _, name := range archives {
		files, want := readFixture(t, name)
		expected = append(expected, want...)
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			compareFindings(t, checkTree(t, files), want)
			if t.Failed() {
				return
			}
			t.Run("BOM and CRLF", func(t *testing.T) {
				for name, text := range files {
					files[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
				}
				compareFindings(t, checkTree(t, files), want)
			})
		})
	}
	for _, rule := range Rules() {
		if !slices.ContainsFunc(expected, func(want string) bool { return strings.HasSuffix(want, " "+rule.ID) }) {
			t.Errorf("no fixture for %s", rule.ID)
		}
	}
}

func TestStatus(t *testing.T) {
	const (
		server = "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/books')\ndef books() -> list[str]:\n    return []\n"
		spare  = "@app.get('/authors')\ndef authors() -> list[str]:\n    return []\n"
		client = "export const books = () => fetch('/books');\n"
		others = "export const rates = () => fetch('https://rates.example.com/latest');\n"
		api    = "openapi: 3.0.3\ninfo: {title: Books, version: '1'}\npaths:\n  /books:\n    get:\n      responses: {'200': {description: OK}}\n"
	)
	type files = map[string]string
	for name, c := range map[string]struct {
		files files
		want  pb.Status
	}{
		"nothing":                {files{"sum.py": "total = 1 + 2\n"}, pb.Status_STATUS_SKIP},
		"server alone":           {files{"main.py": server}, pb.Status_STATUS_SKIP},
		"client alone":           {files{"api.ts": client}, pb.Status_STATUS_SKIP},
		"contract alone":         {files{"openapi.yaml": api}, pb.Status_STATUS_SKIP},
		"server and other hosts": {files{"main.py": server, "api.ts": others}, pb.Status_STATUS_SKIP},
		"server and client":      {files{"main.py": server, "api.ts": client}, pb.Status_STATUS_PASS},
		"server and contract":    {files{"main.py": server, "openapi.yaml": api}, pb.Status_STATUS_PASS},
		"client and contract":    {files{"api.ts": client, "openapi.yaml": api}, pb.Status_STATUS_PASS},
		"all three":              {files{"main.py": server, "api.ts": client, "openapi.yaml": api}, pb.Status_STATUS_PASS},
		"unresolved call": {
			files{"main.py": server, "api.ts": client + "export const next = (page) => fetch(page.next);\n"}, pb.Status_STATUS_WARN,
		},
		"options with a default": {files{
			"main.py": strings.Replace(server, "app.get", "app.put", 1),
			"api.ts":  "function send(url, o) { if (!o) { o = {method: 'GET'}; } return fetch(url, o); }\nsend('/books', {method: 'PUT'});\n",
		}, pb.Status_STATUS_PASS},
		"uncalled route":     {files{"main.py": server + spare, "api.ts": client}, pb.Status_STATUS_WARN},
		"no route":           {files{"main.py": server, "api.ts": client + "fetch('/films');\n"}, pb.Status_STATUS_FAIL},
		"wrong method":       {files{"main.py": server, "api.ts": client + "fetch('/books', {method: 'PUT'});\n"}, pb.Status_STATUS_FAIL},
		"unserved operation": {files{"main.py": server, "openapi.yaml": strings.Replace(api, "get:", "post:", 1)}, pb.Status_STATUS_FAIL},
	} {
		t.Run(name, func(t *testing.T) {
			if result := checkTree(t, c.files); result.GetStatus() != c.want || result.GetEvidence() == "" {
				t.Errorf("want %v with evidence, got %v", c.want, result)
			}
		})
	}
}
