//go:build unix

package proc_test

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestNoRepositoryVariableIsInherited(t *testing.T) {
	names := strings.Fields(run(t, proc.Command{Args: []string{testenv.Tool(t, "git"), "rev-parse", "--local-env-vars"}}).Stdout)
	for _, name := range names {
		t.Setenv(name, "of-the-hook")
	}
	if got := run(t, proc.Command{Args: []string{"env"}}).Stdout; len(names) == 0 || strings.Contains(got, "of-the-hook") {
		t.Errorf("of %q, the command got some", names)
	}
	if got := run(t, proc.Command{Args: []string{"env"}, OwnGit: true}).Stdout; strings.Count(got, "of-the-hook") != len(names) {
		t.Error("Referee's own git lost some")
	}
}

func TestWhatAServersCommandInherits(t *testing.T) {
	for _, c := range []struct {
		name, value     string
		onServer, local bool
	}{
		{"PGPASSWORD", "horse", false, true},
		{"DATABASE_URL", "postgres://db/shop", false, true},
		{"STRIPE_KEY", "horse", false, true},
		{"PAYMENTS", "k3Jx9QmZ2pLw8RtY5vBn", false, true},
		{"ANY_OTHER", "value", true, true},
		{"JAVA_HOME", "/opt/java", true, true},
		{"GOPROXY", "https://mirror.example.com,direct", true, true},
		{"PIP_INDEX_URL", "https://token@mirror.example.com", false, true},
		{"all_proxy", "user:horse@proxy.example.com:3128", false, true},
		{"MAVEN_OPTS", "-Dhttp.proxyPassword=horse", false, true},
		{"SHOP_DATABASE", "postgres://user:horse@db/shop", true, true},
		{"REFEREE_TOKEN", "own", false, false},
	} {
		t.Setenv(c.name, c.value)
		command := proc.Command{Args: proc.Shell("echo $" + c.name)}
		served, err := proc.Run(proc.OnServer(t.Context(), []string{"shop_*", "REFEREE_TOKEN"}), command)
		if err != nil || (served.Output() == c.value) != c.onServer || (run(t, command).Output() == c.value) != c.local {
			t.Errorf("%+v: on a server it is %q (%v)", c, served.Output(), err)
		}
	}
}
