package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"io"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/scratch"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/install"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/engine/assist"
	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/run"
	"github.com/specreferee/referee/internal/service/run/store"
)

type serveFlags struct {
	listen, tlsCert, tlsKey string
	tokens, logFormat       string
	maxCalls, maxWatchers   int
	insecure                bool
	grace                   time.Duration
	policy                  service.Policy
	database                string
	runs                    run.Config
	containment             containmentFlags
}

func newServe() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use:   "serve",
		Short: "Answer gRPC and REST on one port",
		Long: `Answers gRPC and REST on one port until it gets SIGINT or SIGTERM.

Every call but a health check needs a bearer token: REFEREE_TOKEN, or else one that
the server makes and keeps in a private file, where the CLI finds it. --tokens adds
others that may do less, each on a line such as "ci read,exec TOKEN".

Callers may use --assist if REFEREE_MODEL_URL and REFEREE_MODEL are set here,
or with --assist-command.`,
		Example: `  referee serve
  referee --server 127.0.0.1:7420 validate contracts/openapi.yaml --source spec.md
  referee serve --workspace-root ~/work --allow-exec
  referee serve --allow-target 127.0.0.1:3000
  referee serve --listen :7420 --tls-cert server.crt --tls-key server.key`,
		Args: noArguments,
		RunE: runs(func(command *cobra.Command, _ []string) error { return f.run(command) }),
	}
	flags := command.Flags()
	flags.StringVar(&f.listen, "listen", defaultServer, "the `address` to listen on")
	flags.StringVar(&f.tlsCert, "tls-cert", "", "serve TLS with this certificate `file`")
	flags.StringVar(&f.tlsKey, "tls-key", "", "the `file` with the certificate's key")
	flags.BoolVar(&f.insecure, "insecure", false, "allow an address that is not loopback without TLS")
	flags.DurationVar(&f.grace, "grace", 30*time.Second, "how long calls under way may go on after a signal")
	flags.StringArrayVar(&f.policy.Roots, "workspace-root", nil, "let callers judge code under this `folder` (repeatable)")
	flags.BoolVar(&f.policy.AllowExec, "allow-exec", false,
		"let calls run commands, each contained within its run's own files")
	f.containment.define(flags)
	flags.DurationVar(&f.policy.InstallTimeout, "install-timeout", install.DefaultTimeout,
		"how long a fetched project's dependencies may take to install; 0 installs none")
	flags.StringArrayVar((*[]string)(&f.policy.Targets), "allow-target", nil,
		"let behavior runs dial this `target`: a host, host:port, URL, *.domain or range of addresses (repeatable)")
	flags.StringArrayVar(&f.policy.Git, "allow-git", nil, "let gates fetch repositories from this `host` (repeatable)")
	flags.StringArrayVar(&f.policy.PassEnv, "pass-env", nil,
		"let a gate's commands inherit the variable of this `name`, which may hold * (repeatable)")
	flags.StringVar(&f.policy.Model.Command, "assist-command", "",
		"answer callers' --assist with this shell `command`, which reads a question and prints JSON")
	flags.StringVar(&f.database, "database", "",
		"keep runs in this SQLite `file` or postgres:// URL (default: $REFEREE_DATABASE, else a file in the user's data folder)")
	flags.IntVar(&f.runs.Workers, "workers", runtime.GOMAXPROCS(0), "do this `number` of runs at once; 0 only serves the API")
	flags.IntVar(&f.runs.MaxQueued, "max-queued", run.DefaultMaxQueued, "refuse new runs while this `number` wait")
	flags.DurationVar(&f.runs.Keep, "keep-runs", run.DefaultKeep, "how long a run is kept after its end")
	flags.DurationVar(&f.runs.Lease, "lease", run.DefaultLease, "how long a server may be silent before its runs are taken over")
	flags.StringVar(&f.tokens, "tokens", "", "accept the tokens in this `file` too, each with its scopes: read, exec, probe, accept")
	flags.IntVar(&f.maxCalls, "max-calls", service.DefaultMaxCalls,
		"refuse calls while this `number` are worked on outside the queue")
	flags.IntVar(&f.maxWatchers, "max-watchers", service.DefaultMaxWatchers, "refuse watchers while this `number` follow runs")
	flags.StringVar(&f.logFormat, "log-format", "text", "the log's `format`: text or json")
	return command
}

func (f *serveFlags) completePolicy() (err error) {
	if err := f.policy.Targets.Validate(); err != nil {
		return refusal.Invalid("--allow-target: %v", err)
	}
	f.policy.WithholdEnv = true
	for _, name := range f.policy.PassEnv {
		if name == "" || strings.ContainsAny(name, "=, ") {
			return refusal.Invalid("--pass-env takes the name of one variable, without its value")
		}
	}
	if f.policy.Model = assist.FromEnvironment(f.policy.Model.Command); f.policy.Model.URL+f.policy.Model.Command != "" {
		if _, err := f.policy.Model.Open(); err != nil {
			return err
		}
	}
	for i, root := range f.policy.Roots {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			return refusal.Invalid("--workspace-root takes a folder, and %s is none", root)
		}
		if f.policy.Roots[i], err = filepath.Abs(root); err != nil {
			return err
		}
	}
	return nil
}

func (f *serveFlags) run(command *cobra.Command) (err error) {
	// These may be hidden in the command line later, and with it in every string that was cut from there.
	f.database, f.policy.Model.Command = strings.Clone(cmp.Or(f.database, os.Getenv("REFEREE_DATABASE"))),
		strings.Clone(f.policy.Model.Command)
	if err := f.completePolicy(); err != nil {
		return err
	}
	if f.maxCalls < 1 || f.maxWatchers < 1 || max(f.maxCalls, f.maxWatchers) > 1_000_000 {
		return refusal.Invalid("--max-calls and --max-watchers take a number from 1 to 1000000")
	}
	config := server.Config{Policy: f.policy, Grace: f.grace, MaxCalls: f.maxCalls, MaxWatchers: f.maxWatchers}
	if config.Log, err = f.newLog(command.ErrOrStderr()); err != nil {
		return err
	}
	if config.TLS, err = f.transport(); err != nil {
		return err
	}
	var tokenOrigin string
	if config.Token, tokenOrigin, err = serverToken(); err != nil {
		return err
	}
	if config.Tokens, err = scopedTokens(f.tokens, config.Token); err != nil {
		return err
	}
	if config.Store, err = f.openDatabase(command.Context()); err != nil {
		return err
	}
	defer config.Store.Close()
	if err := f.contain(command.Context(), &config); err != nil {
		return err
	}
	config.Runs, config.Runs.Secret = f.runs, cmp.Or(os.Getenv("REFEREE_RUN_KEY"), config.Token)
	listener, err := new(net.ListenConfig).Listen(command.Context(), "tcp", f.listen)
	if err != nil {
		return refusal.Invalid("%v; choose another --listen", err)
	}
	config.Log.Info("listening", "address", listener.Addr().String(), "tls", config.TLS != nil, "token_from", tokenOrigin)
	go scratch.Sweep()
	return server.Serve(command.Context(), listener, config)
}

// mask hides the database's password, and whatever else looks like a secret, in another program's words.
func (f *serveFlags) mask(text string) string {
	var secrets redact.Secrets
	if address, err := url.Parse(f.database); err == nil {
		password, _ := address.User.Password()
		secrets.Add(password, address.Query().Get("password"))
	}
	return secrets.Text(text)
}

func (f *serveFlags) newLog(out io.Writer) (*slog.Logger, error) {
	options := &slog.HandlerOptions{ReplaceAttr: func(_ []string, attribute slog.Attr) slog.Attr {
		if key := attribute.Key; key == "cause" || key == "error" || key == "err" {
			return slog.String(key, f.mask(attribute.Value.String()))
		}
		return attribute
	}}
	switch strings.ToLower(f.logFormat) {
	case "text":
		return slog.New(slog.NewTextHandler(out, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(out, options)), nil
	}
	return nil, refusal.NotOneOf("log-format", f.logFormat, "text", "json")
}

func (f *serveFlags) openDatabase(ctx context.Context) (*store.Store, error) {
	if f.runs.Workers < 0 || f.runs.MaxQueued < 1 || f.runs.Keep < time.Second || f.runs.Lease < time.Second {
		return nil, refusal.Invalid("--workers takes a number from 0, --max-queued one from 1, and --keep-runs and --lease a time from 1s")
	}
	if f.database == "" {
		home, _ := os.UserHomeDir() // Without one, XDG_DATA_HOME must say.
		f.database = filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "referee", "runs.db")
		if !filepath.IsAbs(f.database) {
			return nil, refusal.Invalid("there is no data folder for the runs; give --database, or an absolute XDG_DATA_HOME")
		}
	}
	if workspace.IsFolder(f.database) && !strings.Contains(f.database, "://") {
		return nil, refusal.Invalid("--database takes a file or a postgres:// URL, and %s is a folder", f.mask(f.database))
	}
	db, err := store.Open(ctx, f.database)
	if err != nil {
		return nil, refusal.Invalid("the database cannot be used: %s", f.mask(err.Error()))
	}
	return db, nil
}

func (f *serveFlags) transport() (*tls.Config, error) {
	if _, _, err := net.SplitHostPort(f.listen); err != nil {
		return nil, refusal.Invalid("--listen takes host:port, not %q", f.listen)
	}
	if (f.tlsCert == "") != (f.tlsKey == "") {
		return nil, refusal.Invalid("--tls-cert and --tls-key go together: give the certificate's file and its key's")
	}
	if f.tlsCert == "" {
		if !f.insecure && !server.IsLoopback(f.listen) {
			return nil, refusal.Invalid("%s is not a loopback address, so the token would cross the network in the clear; "+
				"give --tls-cert and --tls-key, or --insecure", f.listen)
		}
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(f.tlsCert, f.tlsKey)
	if err != nil {
		return nil, refusal.Invalid("cannot load the TLS certificate: %v", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}, nil
}
