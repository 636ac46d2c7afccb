package faults_test

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/dev/testenv"
)

const (
	token = "letmein"
	// patience bounds a whole test. It is there to end one that hangs, not to time it.
	patience = 4 * time.Minute
)

// programFolder is where the program is built, by the first test that needs it.
var programFolder string

var build = sync.OnceValues(func() ([]byte, error) {
	return exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false",
		"-o", programFolder, testenv.Root("cmd", "referee")).CombinedOutput()
})

func TestMain(m *testing.M) {
	var err error
	if programFolder, err = os.MkdirTemp("", "referee-faults"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(programFolder)
	m.Run()
}

// begin builds the program, and gives the context for a test's calls.
func begin(tb testing.TB) context.Context {
	tb.Helper()
	if output, err := build(); err != nil {
		tb.Fatalf("go build: %v\n%s", err, output)
	}
	ctx, cancel := context.WithTimeout(tb.Context(), patience)
	tb.Cleanup(cancel)
	return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// pause waits, and reports whether ctx lasted.
func pause(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

func await(ctx context.Context, tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for !holds() {
		if !pause(ctx, 10*time.Millisecond) {
			tb.Fatal("gave up waiting until " + what)
		}
	}
}

func newSQLite(tb testing.TB) string {
	tb.Helper()
	return filepath.Join(tb.TempDir(), "runs.db")
}

func newPostgres(tb testing.TB) string {
	tb.Helper()
	return testenv.Postgres(tb).URL()
}

// server is `referee serve`, through all its restarts. Each takes a new free
// port, since another program may have taken the last one.
type server struct {
	tb        testing.TB
	home      string
	args, env []string
	// launcher, if set, is a command that becomes the server.
	launcher []string
	conn     *grpc.ClientConn

	process *exec.Cmd
	// address is nil while the server is down.
	address atomic.Pointer[string]
}

// newServer prepares a server, which the caller starts.
func newServer(tb testing.TB, database string, args ...string) *server {
	tb.Helper()
	args = append([]string{"serve", "--listen", "127.0.0.1:0", "--database", database}, args...)
	s := &server{tb: tb, home: tb.TempDir(), args: args}
	s.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "TMPDIR=" + s.home, "REFEREE_TOKEN=" + token, "BUSY_FILE=" + s.busyFile()}
	s.conn = s.connect()
	tb.Cleanup(func() {
		if s.address.Load() != nil {
			s.kill()
		}
		if tb.Failed() {
			tb.Logf("a server's log:\n%s", check.Excerpt(s.log(), 6000))
		}
	})
	return s
}

// busyFile is where a command leaves word that this server has started it.
func (s *server) busyFile() string { return filepath.Join(s.home, "busy") }

func (s *server) log() string {
	content, _ := os.ReadFile(filepath.Join(s.home, "log"))
	return string(content)
}

func (s *server) start(ctx context.Context) *server {
	s.tb.Helper()
	log, err := os.OpenFile(filepath.Join(s.home, "log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(s.tb, err)
	defer log.Close()
	earlier, listening := len(s.log()), regexp.MustCompile(`listening.*?(127\.0\.0\.1:\d+)\D`)
	words := slices.Concat(s.launcher, []string{filepath.Join(programFolder, "referee")}, s.args)
	s.process = exec.CommandContext(ctx, words[0], words[1:]...)
	s.process.Env, s.process.Stderr = s.env, log
	s.process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	must(s.tb, s.process.Start())
	await(ctx, s.tb, "the server listens", func() bool {
		hasEnded := s.statistics()[0] == "Z"
		if found := listening.FindStringSubmatch(s.log()[earlier:]); found != nil {
			s.address.Store(&found[1])
		} else if hasEnded {
			s.tb.Fatalf("the server did not start: %v", s.process.Wait())
		}
		return s.address.Load() != nil
	})
	return s
}

func (s *server) kill() {
	s.address.Store(nil)
	_ = s.process.Process.Kill() // At a test's end, its context has done so already.
	_ = s.process.Wait()
}

// terminate sends SIGTERM, and gives the function that waits for the exit.
func (s *server) terminate() (wait func() error) {
	s.tb.Helper()
	s.address.Store(nil)
	must(s.tb, s.process.Process.Signal(syscall.SIGTERM))
	return s.process.Wait
}

func (s *server) dial(ctx context.Context, _ string) (net.Conn, error) {
	address := s.address.Load()
	if address == nil {
		return nil, errors.New("the server is down")
	}
	return new(net.Dialer).DialContext(ctx, "tcp", *address)
}

// connect gives a connection that follows the server from port to port.
// Its window is fixed, so a client that does not read takes in little.
func (s *server) connect() *grpc.ClientConn {
	s.tb.Helper()
	const retry, window, largestEvent = 50 * time.Millisecond, 64 << 10, 256 << 20
	conn, err := grpc.NewClient("passthrough:///127.0.0.1", grpc.WithContextDialer(s.dial),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff: backoff.Config{BaseDelay: retry, Multiplier: 1, MaxDelay: retry}, MinConnectTimeout: patience,
		}),
		grpc.WithStaticStreamWindowSize(window), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(largestEvent)))
	must(s.tb, err)
	s.tb.Cleanup(func() { conn.Close() })
	return conn
}
