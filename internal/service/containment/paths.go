package containment

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/service/userstate"
)

var systemPaths = strings.Fields(`/usr /bin /sbin /lib /lib32 /lib64 /libx32 /opt /etc /etc/resolv.conf /proc /sys /nix/store /snap
	/var/cache/fontconfig /var/lib/ca-certificates /var/lib/gems /var/lib/php/modules`)

// homeTools is where toolchains are installed below the home folder. A run's home links to each.
var homeTools = strings.Fields(`.pyenv .rustup .nvm .volta .asdf .sdkman/candidates .rbenv .jenv .goenv .nodenv .tool-versions sdk
	.local/bin .local/lib .local/pipx/venvs .local/share/pipx/venvs .local/share/uv/python .local/share/uv/tools .local/share/mise
	.local/share/fnm .local/share/pypoetry .config/mise .config/git/ignore .cache/ms-playwright .cache/puppeteer .m2/toolchains.xml
	.rvm .rubies .gem/ruby .local/share/gem/ruby .phpenv .composer/vendor .config/composer/vendor`)

// toolVariables name a tool's files, or a list of them.
var toolVariables = strings.Fields(`GOROOT JAVA_HOME MAVEN_HOME M2_HOME RUSTUP_HOME PYENV_ROOT NVM_DIR VOLTA_HOME ASDF_DIR ASDF_DATA_DIR
	MISE_DATA_DIR PNPM_HOME COREPACK_HOME VIRTUAL_ENV CONDA_PREFIX UV_PYTHON_INSTALL_DIR PYTHONPATH NODE_PATH LD_LIBRARY_PATH
	PLAYWRIGHT_BROWSERS_PATH PIP_FIND_LINKS SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE PIP_CERT
	GIT_SSL_CAINFO CARGO_HTTP_CAINFO GRADLE_HOME ANDROID_HOME DOTNET_ROOT GEM_HOME GEM_PATH RUBYLIB RBENV_ROOT PHPRC PHP_INI_SCAN_DIR`)

// toolPaths gives what the system and the toolchains need.
func toolPaths(home string) []string {
	paths := inHome(home, homeTools)
	for _, variable := range toolVariables {
		paths = append(paths, filepath.SplitList(os.Getenv(variable))...)
	}
	for _, folder := range lists.Filter(filepath.SplitList(os.Getenv("PATH")), filepath.IsAbs) {
		paths = append(paths, folder, installation(folder, home))
		entries, _ := os.ReadDir(folder) // PATH may name a folder that is not there.
		for _, entry := range entries {
			if entry.Type()&fs.ModeSymlink == 0 {
				continue
			}
			if program, err := filepath.EvalSymlinks(filepath.Join(folder, entry.Name())); err == nil && !isInSystem(program) {
				paths = append(paths, program, installation(filepath.Dir(program), home))
			}
		}
	}
	paths = lists.Filter(paths, func(path string) bool { return filepath.IsAbs(path) && !contain.IsWithin(filepath.Clean(path), home) })
	return slices.Compact(slices.Sorted(slices.Values(append(paths, systemPaths...))))
}

func isInSystem(path string) bool { return contain.IsWithin("/usr", path) }

// installation gives what belongs to a folder of programs: the packages of Node, or a prefix such as a JDK or a Python environment.
func installation(programs, home string) string {
	if above, _, found := strings.Cut(programs+"/", "/node_modules/"); found {
		return above + "/node_modules"
	}
	prefix := filepath.Dir(programs)
	isPrefix := slices.ContainsFunc([]string{"lib", "libexec", "pyvenv.cfg"}, func(mark string) bool {
		_, err := os.Stat(filepath.Join(prefix, mark))
		return err == nil
	})
	if isPrefix && prefix != filepath.Join(home, ".local") && prefix != "/" {
		return prefix
	}
	return programs
}

// privatePaths gives what lies in the system's folders and is none of a run's business.
func privatePaths(home string) []string {
	paths := append(strings.Fields(`/etc/environment /etc/default /etc/sysconfig /etc/systemd /etc/referee`), home)
	// A server that runs as root could read these, or one that is in their group.
	_ = filepath.WalkDir("/etc", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fs.SkipDir
		}
		const byAnyone = 0o004
		if info, err := entry.Info(); err == nil && info.Mode().Perm()&byAnyone == 0 {
			if paths = append(paths, name); entry.IsDir() {
				return fs.SkipDir
			}
		}
		return nil
	})
	return paths
}

// secretPaths gives the usual places of credentials, and Referee's own folders. They are withheld even from a folder that is allowed.
func secretPaths(home string) []string {
	paths := inHome(home, strings.Fields(`.ssh .gnupg .netrc .git-credentials .gitconfig .config/git/config .config/git/credentials
		.cache/git .git-credential-cache .config/gh .pgpass .pg_service.conf .postgresql .aws .azure .config/gcloud .kube .docker
		.cargo/credentials .cargo/credentials.toml .gem/credentials .local/share/gem/credentials .composer/auth.json
		.config/composer/auth.json .local/share/referee`))
	paths = append(paths, "/etc/gitconfig")
	for variable := range strings.FieldsSeq(`GIT_ASKPASS SSH_ASKPASS GIT_SSH GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_SSL_KEY NETRC
		PGPASSFILE PGSERVICEFILE PGSSLKEY CREDENTIALS_DIRECTORY REFEREE_CACHE`) {
		// A program of the system, such as /bin/false, holds no secret.
		if path := os.Getenv(variable); path != "" && !slices.Contains([]string{"/bin", "/usr/bin", "/dev"}, filepath.Dir(path)) {
			paths = append(paths, path)
		}
	}
	for _, base := range []func() (string, error){os.UserConfigDir, os.UserCacheDir} {
		if folder, err := base(); err == nil {
			paths = append(paths, filepath.Join(folder, "referee"))
		}
	}
	if state, err := userstate.Folder(""); err == nil {
		paths = append(paths, state)
	}
	return paths
}

func inHome(home string, names []string) []string {
	if home == "" {
		return nil
	}
	return lists.Map(names, func(name string) string { return filepath.Join(home, name) })
}
