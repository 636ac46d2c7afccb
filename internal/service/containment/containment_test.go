package containment_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/dev/testenv/contained"
	"github.com/specreferee/referee/internal/service/containment"
)

// inHome opens containment for an operator's home, and gives what a command then prints, and the warnings.
func inHome(t *testing.T, home testenv.Tree, settings containment.Settings, line string) (printed, warnings string) {
	t.Helper()
	contained.Rules(t)
	t.Setenv("HOME", home.Dir)
	t.Setenv("PATH", home.Dir+"/tool/bin:"+home.Dir+"/service/bin:"+home.Dir+"/.local/bin:"+home.Dir+":/usr/bin:/bin")
	found, err := containment.Open(t.Context(), settings)
	if err != nil {
		t.Fatal(err)
	}
	result, err := proc.Run(contained.Context(t, found.Rules), proc.Command{Args: proc.Shell("H=" + home.Dir + "; " + line), Dir: "/"})
	if err != nil {
		t.Fatal(err)
	}
	return result.Stdout, strings.Join(found.Warnings, "\n")
}

func TestToolchainsInTheHomeFolderCanBeReadAndNothingElse(t *testing.T) {
	home := testenv.NewTree(t, ".pyenv/version", "pyenv ", "tool/bin/tool", "", "tool/lib/data", "tool ", ".local/bin/x", "",
		"apps/node_modules/a/cli.js", "", "apps/node_modules/b/b.js", "node ", "service/bin/start", "", "service/.env", "secret",
		".local/lib/x", "", ".local/share/notes", "secret", "notes", "secret")
	if err := os.Symlink("../../apps/node_modules/a/cli.js", filepath.Join(home.Dir, ".local/bin/a")); err != nil {
		testenv.Lacks(t, "symbolic links")
	}
	got, _ := inHome(t, home, containment.Settings{},
		`cat ~/.pyenv/version $H/tool/lib/data $H/apps/node_modules/b/b.js $H/service/.env $H/.local/share/notes $H/notes`)
	if got != "pyenv tool node " {
		t.Errorf("got %q", got)
	}
}

func TestCredentialsStayOutOfAFolderThatIsAllowed(t *testing.T) {
	secrets := strings.Fields(`.ssh/id .netrc .git-credentials .gitconfig .config/referee/token .cache/referee/a .local/state/referee/a
		askpass server.key work/other/a`)
	home := testenv.NewTree(t, "notes", "notes")
	for _, name := range secrets {
		home.Write(name, "secret")
	}
	for _, variable := range []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"} {
		t.Setenv(variable, "")
	}
	t.Setenv("GIT_ASKPASS", home.Dir+"/askpass")
	settings := containment.Settings{
		Readable: []string{home.Dir}, Secrets: []string{home.Dir + "/server.key"}, Roots: []string{home.Dir + "/work"},
	}
	if got, _ := inHome(t, home, settings, "cd $H; cat notes "+strings.Join(secrets, " ")); got != "notes" {
		t.Errorf("got %q", got)
	}
}

func TestRegistrySettingsReachARunUnlessTheyHoldACredential(t *testing.T) {
	home := testenv.NewTree(t,
		".m2/settings.xml", "<!-- <password>secret</password> --><mirror/>", ".cargo/config.toml", "# token = secret\n[source]",
		".config/pip/pip.conf", "index-url = https://me:secret@pypi.example.com", ".yarnrc.yml", "npmAuthToken: secret",
		".npmrc", "//npm.example.com/:_authToken=secret", "given/.npmrc", "read-only")
	got, warnings := inHome(t, home, containment.Settings{Home: home.Dir + "/given"},
		"cd; cat .m2/settings.xml .cargo/config.toml .config/pip/pip.conf .yarnrc.yml .npmrc")
	if got != "<mirror/>\n[source]read-only" || strings.Count(warnings, "may hold a credential") != 2 || strings.Contains(warnings, "secret") {
		t.Errorf("got %q, with the warnings %s", got, warnings)
	}
	if _, err := containment.Open(t.Context(), containment.Settings{Home: home.Dir + "/absent"}); err == nil {
		t.Error("a missing --run-home was taken")
	}
}

func TestCredentialsOfNuGetBundlerAndComposerAreTold(t *testing.T) {
	for _, c := range []struct{ file, harmless, secret string }{
		{".nuget/NuGet/NuGet.Config", `<add key="near" value="https://nuget.example.com"/>`, `<add key="ClearTextPassword" value="a"/>`},
		{".bundle/config", `BUNDLE_MIRROR__ALL: "https://gems.example.com"`, `BUNDLE_GEMS__EXAMPLE__COM: "me:a"`},
		{".config/composer/config.json", `{"repositories": []}`, `{"config": {"github-oauth": {"example.com": "a"}}}`},
	} {
		for content, want := range map[string]string{c.harmless: c.harmless, c.secret: ""} {
			if got, _ := inHome(t, testenv.NewTree(t, c.file, content), containment.Settings{}, "cd; cat "+c.file); got != want {
				t.Errorf("of %s, a run got %q", content, got)
			}
		}
	}
}

func TestTheTrialNoticesRulesThatContainNothing(t *testing.T) {
	rules := contained.Rules(t)
	rules.Readable = nil
	if _, err := containment.Try(t.Context(), rules); err == nil {
		t.Error("a command that cannot start counts as contained")
	}
	if _, err := containment.Try(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "reads writes") {
		t.Errorf("without rules: %v", err)
	}
}
