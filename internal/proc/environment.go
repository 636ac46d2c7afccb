package proc

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/lazy"
)

// These lists hold names in upper case, and patterns with *.
var (
	baseVariables = []string{
		"PATH", "HOME", "USER", "LANG", "LC_ALL", "TZ", "TMPDIR", "TEMP", "TMP",
		// Programs on Windows find the system and their caches by these.
		"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "PATHEXT", "COMSPEC", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES",
	}
	// toolVariables say where tools, their caches and their mirrors are.
	toolVariables = []string{
		"LOGNAME", "SHELL", "TERM", "LANGUAGE", "LC_*", "XDG_*_HOME", "XDG_*_DIRS", "SOURCE_DATE_EPOCH",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR", "*_CA_BUNDLE",
		"CC", "CXX", "AR", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CPATH", "*LIBRARY_PATH", "PKG_CONFIG_PATH", "SDKROOT", "DEVELOPER_DIR",
		"GOROOT", "GOPATH", "GOBIN", "GOENV", "GOFLAGS", "GOCACHE", "GOMODCACHE", "GOTMPDIR", "GOPROXY", "GONOPROXY", "GOPRIVATE", "GOSUMDB",
		"GONOSUMDB", "GOINSECURE", "GOTOOLCHAIN", "GOEXPERIMENT", "GOWORK", "GOMAXPROCS", "CGO_*", "GOLANGCI_LINT_CACHE",
		"NODE_PATH", "NODE_OPTIONS", "NODE_EXTRA_CA_CERTS", "NPM_CONFIG_REGISTRY", "NPM_CONFIG_CACHE", "NPM_CONFIG_PREFIX",
		"PNPM_HOME", "COREPACK_HOME", "VOLTA_HOME", "NVM_DIR", "PLAYWRIGHT_BROWSERS_PATH", "ASDF_DIR", "ASDF_DATA_DIR", "MISE_DATA_DIR",
		"PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_ROOT", "PYENV_VERSION",
		"PIP_INDEX_URL", "PIP_CERT", "UV_INDEX_URL", "UV_DEFAULT_INDEX", "UV_CACHE_DIR",
		"CARGO_HOME", "CARGO_TARGET_DIR", "CARGO_BUILD_*", "CARGO_NET_*", "CARGO_HTTP_CAINFO", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN",
		"RUSTFLAGS", "RUSTDOCFLAGS", "RUSTC", "RUSTC_WRAPPER",
		"JAVA_HOME", "JAVA_TOOL_OPTIONS", "MAVEN_HOME", "M2_HOME", "MAVEN_OPTS", "MAVEN_ARGS", "GRADLE_USER_HOME",
		"DOTNET_ROOT", "GEM_HOME", "GEM_PATH",
	}
	// ownSecrets are Referee's, and no command inherits them.
	ownSecrets = []string{"REFEREE_TOKEN", "REFEREE_MODEL_KEY", "REFEREE_DATABASE", "REFEREE_RUN_KEY"}
	// repositoryVariables are those of `git rev-parse --local-env-vars`, and those that a server's hook gets.
	// Under them, a test that works on a scratch repository would change the user's.
	repositoryVariables = []string{
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_CONFIG", "GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT", "GIT_OBJECT_DIRECTORY", "GIT_DIR",
		"GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_GRAFT_FILE", "GIT_INDEX_FILE", "GIT_NO_REPLACE_OBJECTS", "GIT_REPLACE_REF_BASE",
		"GIT_PREFIX", "GIT_INTERNAL_SUPER_PREFIX", "GIT_SHALLOW_FILE", "GIT_COMMON_DIR", "GIT_NAMESPACE", "GIT_QUARANTINE_PATH",
	}
)

type passedKey struct{}

// OnServer gives a context whose commands inherit only the variables that tools need, and those
// that are passed by name or pattern. No list could name all the secrets that a server may hold.
func OnServer(ctx context.Context, passed []string) context.Context {
	patterns := []string{}
	for _, pattern := range passed {
		patterns = append(patterns, strings.ToUpper(pattern))
	}
	return context.WithValue(ctx, passedKey{}, patterns)
}

func environment(ctx context.Context, command Command) []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool { return !inherits(ctx, command, entry) })
	if folder, err := filepath.Abs(command.Dir); err == nil {
		inherited = append(inherited, "PWD="+folder)
	}
	return append(inherited, command.Env...)
}

func inherits(ctx context.Context, command Command, entry string) bool {
	name, value, _ := strings.Cut(entry, "=")
	name = strings.ToUpper(name)
	passed, isOnServer := ctx.Value(passedKey{}).([]string)
	switch {
	case isAmong(name, baseVariables):
		return true
	case command.Isolated, isAmong(name, ownSecrets):
		return false
	case command.OwnGit && strings.HasPrefix(name, "GIT_"):
		return true
	case isAmong(name, repositoryVariables):
		return false
	}
	return !isOnServer || isAmong(name, passed) || isAmong(name, toolVariables) && !holdsCredentials(value)
}

func isAmong(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // A broken pattern matches nothing.
		return matches
	})
}

var credentials = lazy.Regexp(`(?i)(://|:)[^/\s,]*@|(password|token|secret)\w*=`)

// holdsCredentials tells a proxy's address with its user, and options such as -Dhttp.proxyPassword=.
func holdsCredentials(value string) bool { return credentials().MatchString(value) }
