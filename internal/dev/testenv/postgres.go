package testenv

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"
)

// Database is a PostgreSQL cluster that one test has to itself.
type Database struct {
	tb                     testing.TB
	programs, folder, port string
	databases              atomic.Int32
	// exited is closed when the server has ended. It is nil while the cluster is stopped.
	exited chan struct{}
}

// Postgres starts a cluster on a free loopback port, and stops it when the test ends.
func Postgres(tb testing.TB) *Database {
	tb.Helper()
	d := &Database{tb: tb, programs: postgresPrograms(tb)}
	folder, err := os.MkdirTemp("", "referee-postgres-") //nolint:usetesting // Another user cannot enter the test's own folder.
	d.must(err)
	d.folder = folder
	tb.Cleanup(func() {
		defer os.RemoveAll(folder)
		d.Stop()
	})
	d.must(giveToServer(folder))
	d.run("initdb", "--pgdata=data", "--username=referee", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
	listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:0")
	d.must(err)
	d.port = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	d.must(listener.Close())
	d.Start()
	return d
}

func postgresPrograms(tb testing.TB) string {
	tb.Helper()
	initdb, err := exec.LookPath("initdb")
	if err != nil {
		installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
		if len(installed) == 0 {
			Lacks(tb, "PostgreSQL's initdb on PATH or under /usr/lib/postgresql")
		}
		initdb = installed[len(installed)-1]
	}
	if initdb, err = filepath.EvalSymlinks(initdb); err != nil {
		tb.Fatal(err)
	}
	return filepath.Dir(initdb)
}

// URL gives the address of the cluster's first database.
func (d *Database) URL() string { return d.url("postgres") }

// NewURL makes an empty database in the cluster, and gives its address.
func (d *Database) NewURL() string {
	name := fmt.Sprint("test", d.databases.Add(1))
	d.run("createdb", "--maintenance-db="+d.URL(), "--template=template0", name)
	return d.url(name)
}

func (d *Database) url(name string) string {
	return "postgres://referee@127.0.0.1:" + d.port + "/" + name + "?sslmode=disable"
}

// Restart breaks every connection, and returns when the cluster answers again at the same address.
func (d *Database) Restart() {
	d.Stop()
	d.Start()
}

// Stop shuts the cluster down without waiting for its clients.
func (d *Database) Stop() {
	if d.exited != nil {
		d.run("pg_ctl", "stop", "--pgdata=data", "--mode=fast", "--no-wait")
		<-d.exited
		d.exited = nil
	}
}

// Start starts a stopped cluster, and returns when it answers.
func (d *Database) Start() {
	log, err := os.Create(filepath.Join(d.folder, "log"))
	d.must(err)
	defer log.Close()
	server := d.command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", d.port, "-c", "unix_socket_directories=", "-c", "fsync=off")
	server.Stdout, server.Stderr = log, log
	d.must(server.Start())
	exited := make(chan struct{})
	go func() {
		_ = server.Wait() // Its log says more.
		close(exited)
	}()
	for d.command("pg_isready", "--dbname="+d.URL()).Run() != nil {
		select {
		case <-exited:
			said, _ := os.ReadFile(log.Name())
			d.tb.Fatalf("PostgreSQL did not start:\n%s", said)
		case <-time.After(20 * time.Millisecond):
		}
	}
	d.exited = exited
}

func (d *Database) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(context.Background(), filepath.Join(d.programs, program), args...)
	command.Dir = d.folder
	d.must(runAsServer(command))
	return command
}

func (d *Database) run(program string, args ...string) {
	if output, err := d.command(program, args...).CombinedOutput(); err != nil {
		d.tb.Fatalf("%s: %v\n%s", program, err, output)
	}
}

func (d *Database) must(err error) {
	if err != nil {
		d.tb.Fatal("PostgreSQL: ", err)
	}
}
