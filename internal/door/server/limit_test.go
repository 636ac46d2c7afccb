package server_test

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/engine/assist"
	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/run"
)

func (r *running) wantBusy(t *testing.T, request proto.Message) {
	t.Helper()
	r.wantRefusal(t, token, request, codes.ResourceExhausted, http.StatusTooManyRequests, "BUSY")
}

func TestAFullQueueRefusesRunsButNotRepeatsOrPlainCalls(t *testing.T) {
	r := serveAs(t, server.Config{Runs: run.Config{MaxQueued: 1}})
	id := r.detach(t, token, exampleRun(t, "first"))
	r.wantBusy(t, exampleRun(t, "second"))
	r.wantBusy(t, detached(exampleRequest(t), true))
	if got, body := r.post(t, "/v1/contracts:generate", exampleRequest(t)); got != http.StatusOK ||
		r.detach(t, token, exampleRun(t, "first")) != id {
		t.Errorf("%d %s", got, body)
	}
}

func TestCallsBeyondTheLimitAreBusy(t *testing.T) {
	asked, released := make(chan struct{}, 16), make(chan struct{})
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked <- struct{}{}
		<-released
		w.WriteHeader(http.StatusBadRequest)
	}))
	defer model.Close()
	r := serveAs(t, server.Config{MaxCalls: 1, Policy: service.Policy{Model: assist.Settings{URL: model.URL, Name: "slow"}}})
	slow := exampleRequest(t)
	slow.Assist = true
	stream, err := r.open(withToken(t.Context(), token), slow)
	<-asked
	r.wantBusy(t, exampleRequest(t))
	r.wantBusy(t, detached(exampleRequest(t), true))
	if got, body := r.post(t, "/v1/contracts:generate", exampleRequest(t)); got != http.StatusTooManyRequests {
		t.Errorf("%d %s", got, body)
	}
	close(released)
	_, _ = receiveAll(stream, err)
	r.detach(t, token, exampleRequest(t))
}

func TestWatchersBeyondTheLimitAreBusy(t *testing.T) {
	const places = 300 // More than the streams that HTTP/2 would allow one connection by itself.
	r := serveAs(t, server.Config{MaxWatchers: places})
	watch := &pb.WatchRunRequest{Id: r.detach(t, token, exampleRequest(t))}
	ctx, leave := context.WithCancel(withToken(t.Context(), token))
	defer leave()
	for range places {
		stream, err := r.open(ctx, watch)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = stream.Header()
	}
	r.wantBusy(t, watch)
	r.wantBusy(t, exampleRun(t, "awaited"))
	leave()
	eventually(t, "the places came free", func() bool { return strings.Contains(r.metrics(t), "\nreferee_watchers 0\n") })
	if all := r.runs(t); len(all) != 1 || all[0].GetState() != pb.RunState_RUN_STATE_QUEUED {
		t.Errorf("got %v", all)
	}
}

func heapInUse() int64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // Pools last for one.
	runtime.ReadMemStats(&memory)
	return int64(memory.HeapAlloc)
}

func TestRESTWatchersThatStopReadingHoldLittleAndStallNothing(t *testing.T) {
	const events, eventBytes, watchers, allowance = 3000, 8 << 10, 8, 3 << 19
	db := openStore(t, t.TempDir()+"/runs.db")
	r := serveAs(t, server.Config{Store: db, Runs: run.Config{Lease: time.Hour}})
	id := r.detach(t, token, exampleRequest(t))
	claimed, _, err := db.Claim(t.Context(), id)
	progress := &pb.Event_Progress{Progress: &pb.Progress{Message: strings.Repeat("x", eventBytes)}}
	for i := int32(1); i <= events && err == nil; i++ {
		err = db.Append(t.Context(), claimed.GetAttempts(), &pb.Event{RunId: id, Sequence: i, Kind: progress})
	}
	if err != nil {
		t.Fatal(err)
	}
	before := heapInUse()
	for range watchers {
		begin(t.Context(), t, r.streamRequest(t, &pb.WatchRunRequest{Id: id}))
	}
	if got, body := r.post(t, "/v1/runs/"+id+":cancel", &pb.CancelRunRequest{}); got != http.StatusOK {
		t.Fatalf("%d %s", got, body)
	}
	if _, lines := send(t, r.streamRequest(t, &pb.WatchRunRequest{Id: id})); bytes.Count(lines, []byte("\n")) != events+1 {
		t.Errorf("a watcher that reads got %d bytes", len(lines))
	}
	each := (heapInUse() - before) / watchers
	if t.Logf("%d KiB for each", each>>10); each > allowance {
		t.Errorf("each stalled watcher holds %d KiB", each>>10)
	}
}

func TestABurstOfQuickCallsMeetsTheLimit(t *testing.T) {
	const places, calls = 32, 400
	r, request := serveAs(t, server.Config{MaxCalls: places}), exampleRequest(t)
	var burst sync.WaitGroup
	var answered, busy atomic.Int32
	for range calls {
		burst.Go(func() {
			if _, err := pb.NewContractServiceClient(r.conn).GenerateContracts(withToken(t.Context(), token), request); err == nil {
				answered.Add(1)
			} else if reasonOf(err) == "BUSY " {
				busy.Add(1)
			}
		})
	}
	burst.Wait()
	if t.Logf("%d answered", answered.Load()); answered.Load() < places || busy.Load() == 0 || answered.Load()+busy.Load() != calls {
		t.Errorf("%d were answered and %d refused", answered.Load(), busy.Load())
	}
}
