package cli_test

import (
	"net"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/door/cli"
)

const (
	ordersSpec     = "specs/001-orders/spec.md"
	ordersContract = "specs/001-orders/contracts/openapi.yaml"
)

// inOrders runs a command in the working folder, wants an exit code and gives the output.
func inOrders(t *testing.T, want int, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if code := cli.Run(t.Context(), append(args, "--quiet"), &stdout, &stderr); code != want {
		t.Fatalf("%v: exit code %d, want %d\n%s%s", args, code, want, &stderr, &stdout)
	}
	return stdout.String()
}

func gateOrders(t *testing.T, want int) string {
	t.Helper()
	return savedReport(t, inOrders(t, want, "gate", "--all", "--debt-file", "", "--format", "json"))
}

func probeOrders(t *testing.T, want int) string {
	t.Helper()
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	free.Close()
	return savedReport(t, inOrders(t, want, "behavior", "--openapi", ordersContract, "--url",
		"http://"+address, "--launch", "go run . --address "+address, "--format", "json"))
}

func savedReport(t *testing.T, report string) string {
	t.Helper()
	return testenv.NewTree(t, "report.json", report).Dir + "/report.json"
}

// restamped passes a report off as one of the present files, so that a test sees what one break does by itself.
func restamped(t *testing.T, path string) string {
	t.Helper()
	saved, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	digest := codebase.ReadTree(t.Context(), ".").Stamp().GetDigest()
	return savedReport(t, regexp.MustCompile(`sha256:\w+`).ReplaceAllString(string(saved), digest))
}

// editOrders changes a file until the test ends.
func editOrders(t *testing.T, name, from, to string) {
	t.Helper()
	before, err := os.ReadFile(name)
	if err != nil || !strings.Contains(string(before), from) {
		t.Fatalf("%s lacks %q: %v", name, from, err)
	}
	write := func(text string) {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Error(err)
		}
	}
	write(strings.Replace(string(before), from, to, 1))
	t.Cleanup(func() { write(string(before)) })
}

// cellsByState traces the working folder, and names its cells, as in "FR-001 route".
func cellsByState(t *testing.T, want int, gate, behavior string) map[pb.LinkState][]string {
	t.Helper()
	report := &pb.Report{}
	if err := protojson.Unmarshal([]byte(inOrders(t, want, "trace", "--with", gate, "--with", behavior, "--format", "json")),
		report); err != nil {
		t.Fatal(err)
	}
	cells, columns := map[pb.LinkState][]string{}, []string{"operation", "route", "handler", "tests", "behavior"}
	for _, row := range report.GetTrace().GetRows() {
		for i, link := range []*pb.Link{row.GetOperation(), row.GetRoute(), row.GetHandler(), row.GetTests(), row.GetBehavior()} {
			cells[link.GetState()] = append(cells[link.GetState()], row.GetId()+" "+columns[i])
		}
	}
	return cells
}

func TestTheExampleIsTracedGreenAndEachBreakTurnsOnlyItsCellsRed(t *testing.T) {
	if runtime.GOOS == "windows" {
		testenv.Lacks(t, "sh")
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(testenv.Root("testdata", "trace", "orders"))); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	inOrders(t, 0, "generate", ordersSpec)
	inOrders(t, 0, "validate", ordersContract, "--source", ordersSpec)
	gate, behavior := gateOrders(t, 0), probeOrders(t, 0)
	green := cellsByState(t, 0, gate, behavior)[pb.LinkState_LINK_STATE_HOLDS]
	// Four endpoints have five links each, and the rule has its test.
	if text := inOrders(t, 0, "trace", "--with", gate, "--with", behavior); len(green) != 21 ||
		!strings.Contains(text, "FR-005 rests on a claim") || !strings.Contains(text, "Verdict: CONDITIONAL_PASS (5 requirements: 5 done (") {
		t.Fatalf("%v hold in\n%s", green, text)
	}

	const listing = "answer(w, http.StatusOK, s.all())"
	for _, c := range []struct {
		name, file, from, to string
		regate, reprobe      bool
		red                  []string
	}{
		{name: "route removed", file: "main.go", from: `mux.HandleFunc("DELETE /orders/{id}", s.deleteOrder)`, red: []string{
			"FR-004 route", "FR-004 handler",
		}},
		{name: "handler stubbed", file: "handlers.go", from: listing, to: `panic("not implemented")`, red: []string{"FR-003 handler"}},
		{name: "test skipped", file: "orders_test.go", from: "Shown(t *testing.T) {", to: "Shown(t *testing.T) {\n\tt.Skip()", red: []string{
			"FR-002 tests",
		}},
		{name: "test failing", file: "store.go", from: "quantity > 20", to: "quantity > 21", regate: true, red: []string{"FR-005 tests"}},
		{
			name: "canned response", file: "handlers.go", from: listing, reprobe: true, red: []string{"FR-003 behavior"},
			to: `answer(w, http.StatusOK, []order{{ID: newUUID(), RoastName: "Kenya", Quantity: 2, Status: "paid"}})`,
		},
		{name: "spec edited", file: ordersSpec, from: "delete an order.", to: "delete an order that has not shipped.", red: []string{
			"FR-004 operation",
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			editOrders(t, c.file, c.from, c.to)
			gate, behavior := restamped(t, gate), restamped(t, behavior)
			if c.regate {
				gate = gateOrders(t, 1)
			}
			if c.reprobe {
				behavior = probeOrders(t, 1)
			}
			cells := cellsByState(t, 1, gate, behavior)
			others := slices.DeleteFunc(slices.Clone(green), func(cell string) bool { return slices.Contains(c.red, cell) })
			if !slices.Equal(cells[pb.LinkState_LINK_STATE_BROKEN], c.red) || !slices.Equal(cells[pb.LinkState_LINK_STATE_HOLDS], others) {
				t.Errorf("want only %v to change, got %v", c.red, cells)
			}
		})
	}
}
