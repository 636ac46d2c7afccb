package cli

import (
	"context"
	"errors"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/service/containment"
)

type containmentFlags struct {
	containment.Settings
	isOff bool
}

func (c *containmentFlags) define(flags *pflag.FlagSet) {
	flags.StringArrayVar(&c.Readable, "allow-read", nil, "let contained commands read this `path` too (repeatable)")
	flags.StringVar(&c.Home, "run-home", "",
		"start each run's home with the files of this `folder`, such as an .npmrc; judged code can read them")
	flags.BoolVar(&c.isOff, "uncontained", false, "run commands with all of the server's rights, which amounts to a shell for callers")
}

func (f *serveFlags) checkContainment() error {
	c := f.containment
	if c.isOff && (c.Readable != nil || c.Home != "") {
		return refusal.Invalid("--allow-read and --run-home are for contained commands, so they do not go with --uncontained")
	}
	if f.policy.InstallTimeout < 0 {
		return refusal.Invalid("--install-timeout takes a time from 0")
	}
	for _, path := range c.Readable {
		if _, err := os.Stat(path); err != nil {
			return refusal.Invalid("--allow-read: %v", err)
		}
	}
	return nil
}

// contain completes the policy by what the machine turns out to allow, and logs that.
func (f *serveFlags) contain(ctx context.Context, config *server.Config) error {
	policy, settings := &config.Policy, f.containment.Settings
	switch err := f.checkContainment(); {
	case err != nil:
		return err
	case f.containment.isOff:
		config.Log.Warn("commands are not contained, and can read the token, the database and every run")
		return nil
	case !policy.AllowExec && policy.Roots == nil: // Not even git will run.
		return nil
	}
	settings.Roots, settings.PassEnv, settings.Secrets = policy.Roots, policy.PassEnv, f.secretFiles()
	found, err := containment.Open(ctx, settings)
	if errors.Is(err, containment.ErrUnavailable) {
		if policy.CannotContain = strings.TrimPrefix(err.Error(), containment.ErrUnavailable.Error()+": "); policy.AllowExec {
			config.Log.Warn("calls that run commands will be refused, unless --uncontained is given", "cause", err)
		}
		return nil
	} else if err != nil {
		return refusal.Invalid("%v", err)
	}
	if policy.Containment = found.Rules; !policy.AllowExec {
		return nil
	}
	if err := contain.HideArguments(f.secretArguments()...); err != nil {
		return refusal.Invalid("commands could read the server's command line (%v); use REFEREE_DATABASE, and a script for --assist-command", err)
	}
	config.Log.Info("commands are contained", "own_file_tree", found.Rules.HasOwnView)
	for _, warning := range found.Warnings {
		config.Log.Warn(warning)
	}
	return nil
}

func (f *serveFlags) secretFiles() []string {
	files := []string{f.tokens, f.tlsKey}
	if address, err := url.Parse(f.database); err == nil && strings.Contains(f.database, "://") {
		files = append(files, address.Query().Get("sslkey"), address.Query().Get("passfile"))
	} else {
		files = append(files, lists.Prefixed(f.database, []string{"", "-wal", "-shm", "-journal"})...)
	}
	return lists.Filter(files, func(file string) bool { return file != "" })
}

// secretArguments gives the values that may hold a password or a key. A command of one word holds none.
func (f *serveFlags) secretArguments() (values []string) {
	if strings.Contains(f.database, "://") {
		values = append(values, f.database)
	}
	if strings.Contains(f.policy.Model.Command, " ") {
		values = append(values, f.policy.Model.Command)
	}
	return values
}
