package contain_test

import (
	"net"
	"strconv"
	"testing"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/dev/testenv/contained"
)

func TestAnOfflineCommandHasALoopbackOfItsOwn(t *testing.T) {
	testenv.Tool(t, "node")
	ctx := contained.Context(t, contained.Rules(t))
	offline, isPossible := contain.Offline(ctx)
	if !isPossible {
		testenv.Lacks(t, "user namespaces")
	}
	taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	defer taken.Close()
	at := strconv.Itoa(taken.Addr().(*net.TCPAddr).Port) + `, "127.0.0.1"`
	line := `node -e 'net.createServer(() => process.exit(0)).listen(` + at + `, () => net.connect(` + at + `))'`
	if apart, shared := shell(offline, t, "/", line), shell(ctx, t, "/", line); apart.ExitCode != 0 || shared.ExitCode == 0 {
		t.Errorf("offline: %+v\nwith the machine's network: %+v", apart, shared)
	}
}
