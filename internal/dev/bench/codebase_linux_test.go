package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// In these, # stands for a file's number and % for a function's.
var sourceFiles = []struct{ name, head, function string }{
	{
		"m#.py", "from flask import Flask\napp = Flask(__name__)\n@app.get('/r#/<id>')\ndef show#(id):\n    return db.get(id)\n",
		"def calc_#_%(a, b):\n    x = a + b * %\n    if x > 3:\n        return store(x)\n    return x\n\n",
	},
	{
		"m#.ts", "export const load# = (id: string) => fetch(`/r#/${id}`);\n",
		"export function calc#_%(a: number, b: number) {\n  const x = a + b * %;\n  if (x > 3) { return store(x); }\n  return x;\n}\n\n",
	},
	{"m#.go", "package p\n", "func Calc#_%(a, b int) int {\n\tx := a + b*%\n\tif x > 3 { return store(x) }\n\treturn x\n}\n\n"},
	{"test_m#.py", "", "def test_#_%():\n    # FR-001\n    assert calc(1, %) == 2\n\n"},
}

// writeCodebase writes files of 30 functions each, and a spec.
func writeCodebase(b *testing.B, files int) (folder string) {
	b.Helper()
	folder = b.TempDir()
	write := func(name, text string) {
		name = filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	write("specs/001-read/spec.md", "# Read\n\n## Requirements\n\n- **FR-001**: Users MUST be able to read a record with GET /r0/{id}\n")
	for i := range files {
		kind, number := sourceFiles[i%len(sourceFiles)], strconv.Itoa(i/len(sourceFiles))
		var text strings.Builder
		text.WriteString(kind.head)
		for function := range 30 {
			text.WriteString(strings.ReplaceAll(kind.function, "%", strconv.Itoa(function)))
		}
		fill := strings.NewReplacer("# FR", "# FR", "#", number).Replace
		write(fmt.Sprintf("pkg%d/%s", i/20, fill(kind.name)), fill(text.String()))
	}
	return folder
}

// BenchmarkThreeThousandFiles fails if a run takes 200 MB, and gives its cost as a multiple of that of 300 files.
func BenchmarkThreeThousandFiles(b *testing.B) {
	const mostMB = 200
	small, large := writeCodebase(b, 300), writeCodebase(b, 3000)
	gate := func(checks string) []string { return []string{"gate", "--all", "--debt-file", "", "--only", checks} }
	for name, job := range map[string]program{
		"contract-parity": {argv: gate("contract-parity")},
		"static-checks":   {argv: gate("file-size,stub-keywords,stub-bodies,migrations,contract-parity")},
		"trace":           {argv: []string{"trace"}, exitCode: 1},
	} {
		b.Run(name, func(b *testing.B) {
			on := func(folder string) program {
				return program{append(append([]string{"./referee"}, job.argv...), folder), job.exitCode}
			}
			costs := medians(b, 1, on(small), on(large))
			b.Logf("300 files: %v; 3,000 files: %v", costs[0], costs[1])
			if reportRatios(b, costs[1], costs[0]); costs[1].peakMB >= mostMB {
				b.Errorf("the peak is %d MB, want less than %d", costs[1].peakMB, mostMB)
			}
		})
	}
}
