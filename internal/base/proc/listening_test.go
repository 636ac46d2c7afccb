//go:build unix

package proc_test

import (
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/base/proc"
)

func TestListeningGivesOnlyTheGroupsOwnSockets(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	// The test runs itself as the server, under a shell, so that the socket is a grandchild's.
	if os.Getenv("AS_SERVER") != "" {
		fmt.Println(listener.Addr())
		time.Sleep(time.Minute)
		return
	}
	process, err := proc.Start(t.Context(), proc.Command{
		Args: proc.Shell(`"$AS_SERVER" -test.run ` + t.Name() + ` & wait`), Env: []string{"AS_SERVER=" + os.Args[0]},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer process.Stop()
	eventually(t, "the server listened", func() bool { return strings.HasSuffix(process.Output(), "\n") })
	if got, known := process.Listening(t.Context()); !known || !slices.Equal(got, strings.Fields(process.Output())) {
		t.Errorf("got %v, %v; the server says %s", got, known, process.Output())
	}
}
