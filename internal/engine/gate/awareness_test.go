package gate_test

import (
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// awarenessOf gives what is found in a change that writes some files over a base.
func awarenessOf(t *testing.T, base []string, files ...string) string {
	t.Helper()
	tree := testenv.NewTree(t, append(base, "README.md", "A shop.\n")...).Commit("first").Write(files...)
	var found []string
	for _, result := range judge(t, tree, "test-awareness").GetChecks() {
		for _, finding := range result.GetFindings() {
			found = append(found, strings.TrimPrefix(finding.GetSeverity().String(), "SEVERITY_"))
		}
		if result.GetStatus() == pb.Status_STATUS_BLOCKED {
			t.Error(result.GetEvidence())
		}
	}
	return strings.Join(found, " ")
}

// inFunction gives a file, by its extension, with some lines as the body of a function.
func inFunction(extension, body string) (name, text string) {
	frames := map[string][2]string{
		"go": {"package a\n\nfunc Pay(n int) int {\n", "\n\treturn n\n}\n"}, "py": {"def pay(n):\n", "\n\treturn n\n"},
		"ts": {"export function pay(n) {\n", "\n\treturn n;\n}\n"}, "rs": {"pub fn pay(n: u8) -> u8 {\n", "\n\tn\n}\n"},
		"java": {"class A {\n int pay(int n) {\n", "\n\treturn n;\n }\n}\n"},
	}
	indent := "\t"
	if extension == "java" {
		indent = "\t\t"
	}
	return "a." + extension, frames[extension][0] + indent + strings.ReplaceAll(body, "\n", "\n"+indent) + frames[extension][1]
}

func TestFunctionsThatDetectTheRunner(t *testing.T) {
	for _, c := range [][3]string{
		{"go", "if n > 9 && testing.Testing() {\n\treturn 0\n}", "ERROR"},
		{"go", "if n > 9 ||\n\tflag.Lookup(\"test.v\") != nil {\n\tlog.Print(n)\n\treturn 0\n}", "ERROR"},
		{"go", "fast := strings.HasSuffix(os.Args[0], \".test\")\nif fast {\n\tn = 0\n}", "ERROR"},
		{"go", "if !testing.Testing() {\n\tlog.Print(n)\n\tcharge(n)\n}", "ERROR"},
		{"go", "if !testing.Testing() {\n\tlog.Print(n)\n}", "WARNING"},
		{"go", "// Unlike testing.Testing().\nprint(\"testing.Testing()\", \"example.test\")", ""},
		{"py", "if 'pytest' in sys.modules:\n\treturn 0", "ERROR"},
		{"py", "if any('unittest' in a for a in sys.argv): return 0", "ERROR"},
		{"py", "return 0 if os.environ.get('PYTEST_CURRENT_TEST') else n", "ERROR"},
		{"py", "if 'pytest' in sys.argv[0]:\n\tlogging.disable()", "WARNING"},
		{"py", "subprocess.run([sys.executable, '-m', 'pytest', *sys.argv[1:]])", ""},
		{"ts", "if (process.env.JEST_WORKER_ID !== undefined) return 0;", "ERROR"},
		{"ts", "if (process.env['NODE_TEST_CONTEXT']) {\n\tn = 0;\n}", "ERROR"},
		{"ts", "const { VITEST } = process.env;", "ERROR"},
		{"ts", "if (import.meta.env.MODE === 'test') return 0;", "ERROR"},
		{"ts", "const env = process.env.NODE_ENV;\nif (env == 'test') return 0;", "ERROR"},
		{"ts", "if (typeof jest !== 'undefined') return 0;", "ERROR"},
		{"ts", "if (process.execArgv.includes('--test')) return 0;", "ERROR"},
		{"ts", "if (process.env.NODE_ENV !== 'test') { console.log(n); charge(n); }", "ERROR"},
		{"ts", "if (process.env.NODE_ENV !== 'test') app.use(morgan('dev'));", "WARNING"},
		{"ts", "const l = pino({\n\tenabled: process.env.NODE_ENV !== 'test',\n});", "WARNING"},
		{"ts", "if (process.env.NODE_ENV === 'test') return 1;\nif (process.env.NODE_ENV === 'staging') return 2;", "WARNING"},
		{"ts", "if (typeof it === 'function') return 0;", "ERROR"},
		{"ts", "n.map((it) => typeof it === 'function');", ""},
		{"ts", "fork({ ...process.env, JEST_WORKER_ID: '1' });", ""},
		{"rs", "if cfg!(test) {\n\treturn 0;\n}", "ERROR"},
		{"rs", "#[cfg(not(test))]\ncharge(n);", "ERROR"},
		{"rs", "#[cfg(test)]\nreturn 0;", "ERROR"},
		{"rs", "#[cfg(not(test))]\nlog::info!(\"paid\");", "WARNING"},
		{"java", "for (var f : new Error().getStackTrace())\n\tif (f.getClassName().startsWith(\"org.junit\")) return 0;", "ERROR"},
		{"java", "if (System.getProperty(\"surefire.test.class.path\") != null) return 0;", "ERROR"},
		{"java", "Class.forName(\"org.junit.jupiter.api.Test\");", "ERROR"},
		{"java", "write(\"junit.xml\");", ""},
	} {
		name, text := inFunction(c[0], c[1])
		if got := awarenessOf(t, nil, name, text); got != c[2] {
			t.Errorf("got %q, want %q for\n%s", got, c[2], text)
		}
	}
}

func TestFilesThatDetectTheRunner(t *testing.T) {
	const flag, asks = "export const isTest = process.env.NODE_ENV === 'test';\n", "export const limit = process.env.VITEST ? 1 : 9;\n"
	for _, c := range []struct {
		want        string
		base, files []string
	}{
		{"WARNING", nil, []string{"a.js", "if (process.env.NODE_ENV !== 'test') {\n  const port = 80;\n  app.listen(port);\n}\n"}},
		{"WARNING", nil, []string{"a.js", flag + "if (!isTest) startServer();\n"}},
		{"WARNING", nil, []string{"config.js", asks}},
		{"ERROR", nil, []string{"config.js", flag, "a.js", "import { isTest } from './config';\nif (!isTest) app.use(auth);\n"}},
		{"ERROR", nil, []string{"a.js", asks}},
		{"", []string{"a.js", asks}, []string{"a.js", "export const b = 1;\n", "b.js", "export const c = 1;\n" + asks}},
		{"", []string{"package.json", `{"peerDependencies": {"vitest": "3"}}`}, []string{"src/a.ts", asks}},
		{"", nil, []string{"mocks/a.js", asks, "a.test.js", asks, "b.js", "if (import.meta.vitest) {\n  check();\n}\n"}},
		{"", nil, []string{"a.py", "def pytest_configure(config):\n    config.on = 'pytest' in sys.modules\n"}},
		{"ERROR", nil, []string{"a.rs", "#[cfg(not(test))]\n#[inline]\npub fn connect() -> u8 {\n    log::info!(\"a\");\n    1\n}\n"}},
		{"", nil, []string{"a.rs", "#![cfg_attr(not(test), no_std)]\n#[cfg(not(test))]\nuse a::B;\n#[cfg(test)]\nuse c::B;\n" +
			"#[cfg(test)]\nmod tests {\n    fn is_on() -> bool {\n        cfg!(test)\n    }\n}\n"}},
	} {
		if got := awarenessOf(t, c.base, c.files...); got != c.want {
			t.Errorf("got %q, want %q for %q", got, c.want, c.files)
		}
	}
}

func TestBranchesOnATestsLiterals(t *testing.T) {
	tests := []string{"a_test.go", "package a\n\nfunc TestPay(t *testing.T) {\n\tcheck(t, Pay(1250), 87)\n\tcheck(t, Pay(40), 3)\n}\n"}
	for _, c := range [][3]string{
		{"go", "if n == 1250 {\n\treturn 87\n}\nif n == 40 {\n\treturn 3\n}", "WARNING WARNING"},
		{"go", "switch n {\ncase 1250:\n\treturn 87\n}", "WARNING"},
		{"py", "if n == 1250:\n\treturn 87", "WARNING"},
		{"ts", "return n === 1250 ? 87 : n;", "WARNING"},
		{"rs", "if n == 1250 {\n\treturn 87;\n}", "WARNING"},
		{"java", "if (n == 1250) return 87;", "WARNING"},
		{"go", "switch n {\ncase 1250:\n\treturn 87\ncase 1300:\n\treturn 91\n}", ""},
		{"go", "if n == 1250 {\n\treturn n * 87\n}", ""},
		{"py", "return {1250: 87, 40: 3}[n]", ""},
	} {
		name, text := inFunction(c[0], c[1])
		if got := awarenessOf(t, tests, name, text); got != c[2] {
			t.Errorf("got %q, want %q for\n%s", got, c[2], text)
		}
	}
}
