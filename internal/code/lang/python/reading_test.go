package python

import (
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

func TestDetect(t *testing.T) {
	for name, c := range map[string]struct {
		files files
		want  []string
	}{
		"stray scripts":  {files{"go.mod": "", "scripts/release.py": "", "gen.py": "", "requirements.txt": ""}, nil},
		"docs site":      {files{"docs/requirements.txt": "", "docs/conf.py": ""}, nil},
		"settings only":  {files{"pyproject.toml": "", "api/setup.py": "", "api/shop.py": ""}, []string{"api"}},
		"no manifest":    {files{"shop.py": "", "tests/unit/test_shop.py": ""}, []string{"."}},
		"requirements":   {files{"api/requirements.txt": "", "api/app.py": "", "web/package.json": ""}, []string{"api"}},
		"tests' own":     {files{"pyproject.toml": "", "tests/requirements.txt": "", "tests/test_a.py": ""}, []string{"."}},
		"one in another": {files{"setup.cfg": "", "a.py": "", "b/pyproject.toml": "", "b/b.py": ""}, []string{".", "b"}},
	} {
		if got := (Toolchain{}).Detect(tooltest.Files(t, c.files).Code); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestManifest(t *testing.T) {
	m := readManifest(tooltest.Files(t, files{
		"pyproject.toml": "[project]\ndependencies = ['a[x]>=1', \"old; python_version < '3'\"]\n" +
			"scripts = {a = 'a:main'}\noptional-dependencies = {t = ['b']}\n" +
			"[dependency-groups]\ndev = ['c', {include-group = 't'}]\n[tool.poetry]\n" +
			"scripts = {b = 'b:main'}\ndependencies = {python = '3'}\ngroup.dev.dependencies = {d = '1'}\n",
		"setup.py":             "setup(install_requires=['e>=1'], entry_points={'console_scripts': ['c = c.cli:run']})",
		"setup.cfg":            "[options]\ninstall_requires =\n  f\n[options.entry_points]\nconsole_scripts =\n  d = d:main\n",
		"requirements-dev.txt": "\ufeffg==1  # pinned\r\n-r requirements.txt\r\nh\r\n",
	}))
	if !slices.Equal(m.scripts, []string{"a:main", "b:main", "c.cli:run", "d:main"}) ||
		!slices.Equal(m.requirements, []string{"a", "b", "c", "d", "e", "f", "g", "h"}) {
		t.Errorf("got %+v", m)
	}
}

func TestFindApp(t *testing.T) {
	project := tooltest.Files(t, files{
		"pyproject.toml": "", "shop/__init__.py": "def create_app(config=None):\n    return Flask(__name__)\n",
		"wsgi.py": "site = create_app()\n",
	})
	if got := open(t.Context(), project).findApp(); got == nil || *got != (app{file: "wsgi.py", name: "site", isFlask: true}) {
		t.Errorf("got %+v", got)
	}
}

func TestProductCode(t *testing.T) {
	for want, tree := range map[string]files{
		"agent.py tools/search.py": {
			"setup.py": "", "agent.py": "from tools.search import find", "tools/search.py": "", "scripts/release.py": "",
		},
		"scripts/release.py": {"scripts/release.py": "", "tests/test_release.py": ""},
	} {
		if got := strings.Join(open(t.Context(), tooltest.Files(t, tree)).sources(), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestScriptFolders(t *testing.T) {
	project := tooltest.Files(t, files{
		"setup.py": "", "backend/app.py": "from calc import add", "backend/calc.py": "",
		"shop/__init__.py": "import types", "shop/types.py": "", "loose/a.py": "import json\nfrom . import b", "loose/json.py": "",
	})
	if got := open(t.Context(), project).scriptFolders(); !slices.Equal(got, []string{"backend"}) {
		t.Errorf("got %q", got)
	}
}
