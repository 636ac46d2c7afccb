package gate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/specreferee/referee/internal/dev/testenv"
)

func utf16(order unicode.Endianness, mark unicode.BOMPolicy) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
		return encoded
	}
}

var savings = map[string]func(string) string{
	"plain":          func(text string) string { return text },
	"BOM and CRLF":   func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	"UTF-16LE":       utf16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16BE":       utf16(unicode.BigEndian, unicode.UseBOM),
	"trailing space": func(text string) string { return strings.ReplaceAll(text, "\n", " \t\n") },
}

func TestEveryKindOfFileAsPeopleSaveIt(t *testing.T) {
	const (
		source = `café "noir"/ré fund.go`
		waived = "package sums\n\n// referee:ignore stub-bodies by post\nfunc IssueRefund(order string) error { return nil }\n"
	)
	for name, save := range savings {
		t.Run(name, func(t *testing.T) {
			tree := testenv.NewTree(t)
			tree.Dir = filepath.Join(tree.Dir, "Mes projets été")
			tree.Write(".referee.yml", save("# Ours\nThresholds:\n  Max Lines: 3\n"), source, save("package sums\n")).Commit("first")
			tree.Write(source, save(waived), "é.py", save("def save(order):\n    raise NotImplementedError\n"),
				".autopus/specs/SPEC-1/Acceptance.md", save("## AC-1: Adds\n"), "db/1_é a.sql", save("--\u00a0+goose Up\ndrop\u00a0table a;\n"))
			expect(t, judge(t, tree, "file-size", "stub-bodies", "acceptance", "migrations"), "FAIL"+
				" file-size=FAIL(file.too-long@"+source+":1)(file.long@é.py:1)"+
				" stub-bodies=FAIL(gate.self-excused@"+source+":4)(stub@é.py:1)"+
				" acceptance=FAIL(acceptance.uncovered@.autopus/specs/SPEC-1/Acceptance.md:1)"+
				" migrations=FAIL(migration.no-way-down@db/1_é a.sql:0)(migration.destructive@db/1_é a.sql:2)")
		})
	}
}

func TestWhatCannotBeTakenForTextIsNamed(t *testing.T) {
	expectStopped(t, testenv.NewTree(t, "a.go", utf16(unicode.LittleEndian, unicode.IgnoreBOM)(refund)), "stub-bodies", "save it as UTF-8")
	expectStopped(t, testenv.NewTree(t, ".referee.yaml", "", ".referee.yml", ""), "file-size", "keep one")
	expectStopped(t, testenv.NewTree(t, ".referee.yaml", "mode: max\nMode: eco\n"), "file-size", "mode is set twice")
}

func TestFileWhoseNameIsNotUTF8IsNamed(t *testing.T) {
	tree := testenv.NewTree(t, ".referee.yaml", "# Nothing yet.\n")
	if err := os.WriteFile(filepath.Join(tree.Dir, "caf\xe9.go"), []byte(refund), 0o600); err != nil {
		t.Skip("this file system has no such names: ", err)
	}
	expectStopped(t, tree, "stub-bodies", "rename it")
	expectStopped(t, tree.Commit("first"), "stub-bodies", "rename it")
}
