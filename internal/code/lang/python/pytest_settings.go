package python

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
)

// pytestSays reports whether pytest's settings hold a text. pytest also looks for them above the code base.
func (p *project) pytestSays(text string) bool {
	for dir := p.Abs("."); ; dir = filepath.Dir(dir) {
		for _, name := range pytestFiles {
			content, err := contain.ReadFile(filepath.Join(dir, name))
			if err == nil && strings.Contains(comment().ReplaceAllString(string(content), ""), text) {
				return true
			}
		}
		if dir == filepath.Dir(dir) {
			return strings.Contains(os.Getenv("PYTEST_ADDOPTS"), text)
		}
	}
}

var comment = lazy.Regexp(`(?m)^\s*[#;].*`)

// demandsCoverage reports whether the project's own pytest run fails under a threshold.
func (p *project) demandsCoverage() bool {
	hasThreshold := p.pytestSays("--cov-fail-under") ||
		p.configured("fail_under", ".coveragerc", "pyproject.toml", "setup.cfg", "tox.ini") != ""
	return hasThreshold && p.pytestSays("--cov")
}

const settingsVariable = "DJANGO_SETTINGS_MODULE"

var defaultSettings = lazy.Regexp(settingsVariable + `['"],\s*['"]([\w.]+)`)

// djangoSettings gives the settings that manage.py would use, unless the tests are given others.
func (p *project) djangoSettings() string {
	match := defaultSettings().FindStringSubmatch(p.text("manage.py"))
	if match == nil || p.pytestSays("--ds") || p.pytestSays(settingsVariable) ||
		p.configured(settingsVariable, "conftest.py", "tests/conftest.py") != "" {
		return ""
	}
	return cmp.Or(os.Getenv(settingsVariable), match[1])
}

var pytestFiles = []string{"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"}
