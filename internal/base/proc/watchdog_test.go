//go:build unix

package proc_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/base/proc"
)

// actAsReferee starts two groups with a short command between them, prints its
// own id and those of their members, and waits to be killed.
func actAsReferee(t *testing.T) {
	t.Helper()
	ids := strconv.Itoa(os.Getpid())
	for range 2 {
		process, err := proc.Start(t.Context(), proc.Command{Args: proc.Shell("trap '' TERM HUP; kill 0; sleep 60 & echo $$ $!; wait")})
		if err != nil {
			t.Fatal(err)
		}
		eventually(t, "the shell printed", func() bool { return strings.HasSuffix(process.Output(), "\n") })
		ids += " " + strings.TrimSpace(process.Output())
		run(t, proc.Command{Args: proc.Shell("true")})
	}
	fmt.Println(ids)
	time.Sleep(time.Minute)
}

func TestGroupsDieWithAKilledReferee(t *testing.T) {
	if os.Getenv("AS_REFEREE") != "" {
		actAsReferee(t)
		return
	}
	for name, sign := range map[string]int{"the process": 1, "its whole group": -1} {
		parent, err := proc.Start(t.Context(), proc.Command{Args: []string{os.Args[0], "-test.run", t.Name()}, Env: []string{"AS_REFEREE=1"}})
		if err != nil {
			t.Fatal(err)
		}
		eventually(t, "the parent printed", func() bool { return strings.HasSuffix(parent.Output(), "\n") })
		ids := strings.Fields(parent.Output())
		id, err := strconv.Atoi(ids[0])
		if err != nil || len(ids) != 5 {
			t.Fatalf("the parent said %s", parent.Stop().Output())
		}
		if err := syscall.Kill(sign*id, syscall.SIGKILL); err != nil {
			t.Fatalf("killing %s: %v", name, err)
		}
		for _, member := range ids[1:] {
			awaitGone(t, member)
		}
		parent.Stop()
	}
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		if _, err := proc.Run(b.Context(), proc.Command{Args: []string{"true"}}); err != nil {
			b.Fatal(err)
		}
	}
}
