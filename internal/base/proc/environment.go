package proc

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
)

// These lists hold names in upper case, and patterns with *.
var (
	baseVariables = []string{
		"PATH", "HOME", "USER", "LANG", "LC_ALL", "TZ", "TMPDIR", "TEMP", "TMP",
		// Programs on Windows find the system and their caches by these.
		"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "PATHEXT", "COMSPEC", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES",
	}
	// credentialVariables may hold a credential, or lead to one or to a database. The first are libpq's.
	credentialVariables = []string{
		"PG[A-Z]*", "REFEREE_*", "AWS_*", "AZURE_*", "GOOGLE_*", "VAULT_*", "KUBECONFIG", "NETRC", "*ASKPASS", "GIT_SSH*", "GIT_CONFIG_*",
		"*PASSWORD*", "*PASSWD*", "*PASSPHRASE*", "*_PASS", "*_PWD", "*SECRET*", "*TOKEN*", "*CREDENTIAL*", "*KEY", "*KEYS", "*KEY_*", "*_PAT",
		"*AUTH", "*AUTH_*", "*AUTHORIZATION*", "*COOKIE*", "*SESSION*", "*JWT*", "*SALT", "*WEBHOOK*", "*DSN", "*DATABASE*", "DB_*", "*_DB_*",
		"*CONNECTION*",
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

// OnServer gives a context whose commands inherit no variable that may hold one of the
// server's credentials, by its name or its value, but for those that are passed by name or pattern.
func OnServer(ctx context.Context, passed []string) context.Context {
	return context.WithValue(ctx, passedKey{}, lists.Map(passed, strings.ToUpper))
}

// WithoutCredentials is OnServer for one program. On a server it passes only what the operator has passed too.
func WithoutCredentials(ctx context.Context, names []string) context.Context {
	if allowed, isOnServer := ctx.Value(passedKey{}).([]string); isOnServer {
		names = lists.Filter(names, func(name string) bool { return isAmong(strings.ToUpper(name), allowed) })
	}
	return OnServer(ctx, names)
}

// Inherited gives the value of a variable that a command would get.
func Inherited(ctx context.Context, name string) string {
	if value := os.Getenv(name); inherits(ctx, Command{}, name+"="+value) {
		return value
	}
	return ""
}

func environment(ctx context.Context, command Command) []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool { return !inherits(ctx, command, entry) })
	if folder, err := filepath.Abs(command.Dir); err == nil {
		inherited = append(inherited, "PWD="+folder)
	}
	return append(contain.Environment(ctx, inherited), command.Env...)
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
	return !isOnServer || isAmong(name, passed) || !isAmong(name, credentialVariables) && !holdsCredentials(value)
}

func isAmong(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // A broken pattern matches nothing.
		return matches
	})
}

var (
	credentials = lazy.Regexp(`(?i)(://|:)[^/\s,]*@|(password|token|secret|key|sig)\w*=`)
	randomWord  = lazy.Regexp(`[A-Za-z0-9]{20,}`)
)

// holdsCredentials tells an address with its user, options such as -Dhttp.proxyPassword=, and what looks like a key.
func holdsCredentials(value string) bool {
	isKey := func(word string) bool {
		return strings.ContainsAny(word, "0123456789") && strings.ContainsFunc(word, unicode.IsLetter)
	}
	isPlace := filepath.IsAbs(value) || strings.Contains(value, "://")
	return credentials().MatchString(value) || !isPlace && slices.ContainsFunc(randomWord().FindAllString(value, -1), isKey)
}
