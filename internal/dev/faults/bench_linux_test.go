package faults_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// Each benchmark here does a fixed amount of work, whatever -benchtime says. It
// takes more than the default second, so it runs once.

func onBothDatabases(b *testing.B, measure func(b *testing.B, database string)) {
	b.Helper()
	b.Run("SQLite", func(b *testing.B) { measure(b, newSQLite(b)) })
	b.Run("PostgreSQL", func(b *testing.B) { measure(b, newPostgres(b)) })
}

func goodCase(b *testing.B) *pb.ValidateContractRequest {
	b.Helper()
	stem := testenv.Shared(b, "cases", "validate", "good") + "/UC-ROOM-001-reserve-a-room"
	return &pb.ValidateContractRequest{
		ContractInput: &pb.ValidateContractRequest_Contract{Contract: read(b, stem+".openapi.yaml")},
		SourceInput:   &pb.ValidateContractRequest_Source{Source: read(b, stem+".md")},
		MappingInput:  &pb.ValidateContractRequest_Mapping{Mapping: read(b, stem+"-mapping.md")},
	}
}

func reportPercentiles(b *testing.B, times []time.Duration, percents ...int) {
	b.Helper()
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	for _, percent := range percents {
		b.ReportMetric(times[len(times)*percent/100].Seconds()*1000, fmt.Sprintf("p%d-ms", percent))
	}
}

func BenchmarkLoad(b *testing.B) {
	const perSecond, seconds, watchers = 500, 10, 1000
	onBothDatabases(b, func(b *testing.B, database string) {
		b.Helper()
		request, ctx := goodCase(b), begin(b)
		// With no workers the watched runs stay unfinished.
		s := newServer(b, database, "--workers", "0").start(ctx)
		validateAtRate(ctx, b, s, request, perSecond/5, perSecond/5)
		before := s.goroutines(ctx)
		leave := watchQueuedRuns(ctx, b, s, watchers)
		idle := s.cpuTime()
		pause(ctx, 2*time.Second)
		b.ReportMetric((s.cpuTime()-idle).Seconds()/2*100, "watching-%core")

		began, used := time.Now(), s.cpuTime()
		times := validateAtRate(ctx, b, s, request, perSecond, perSecond*seconds)
		b.ReportMetric(float64(perSecond*seconds-len(times)), "refused")
		b.ReportMetric(float64(len(times))/time.Since(began).Seconds(), "validations/s")
		b.ReportMetric((s.cpuTime()-used).Seconds()*1000/float64(len(times)), "cpu-ms/validation")
		reportPercentiles(b, times, 50, 99)
		b.ReportMetric(s.peakMegabytes(), "peak-MB")
		b.ReportMetric(before, "goroutines-before")
		b.ReportMetric(s.goroutines(ctx), "goroutines-watched")

		leave()
		after := s.goroutines(ctx)
		for tries := 100; after > before && tries > 0 && pause(ctx, 100*time.Millisecond); tries-- {
			after = s.goroutines(ctx)
		}
		b.ReportMetric(after, "goroutines-after")
	})
}

// validateAtRate sends each call when it is due, whether or not earlier ones
// have been answered, and counts its time from then. It leaves out those refused as too many.
func validateAtRate(
	ctx context.Context, b *testing.B, s *server, request *pb.ValidateContractRequest, perSecond, count int,
) []time.Duration {
	b.Helper()
	client, times, began := pb.NewContractServiceClient(s.conn), make([]time.Duration, count), time.Now()
	var calls sync.WaitGroup
	var failure sync.Once
	for i := range times {
		due := began.Add(time.Duration(i) * time.Second / time.Duration(perSecond))
		time.Sleep(time.Until(due))
		calls.Go(func() {
			response, err := client.ValidateContract(ctx, request)
			if status.Code(err) == codes.ResourceExhausted {
				return
			}
			times[i] = time.Since(due)
			if verdict := response.GetReport().GetVerdict(); verdict != pb.Verdict_VERDICT_PASS {
				failure.Do(func() { b.Errorf("call %d: %v, %v", i, verdict, err) })
			}
		})
	}
	calls.Wait()
	return slices.DeleteFunc(times, func(took time.Duration) bool { return took == 0 })
}

// watchQueuedRuns opens watchers, each on a run and a connection of its own.
func watchQueuedRuns(ctx context.Context, b *testing.B, s *server, count int) (leave func()) {
	b.Helper()
	request := goodCase(b)
	request.Detach = true
	var conns []*grpc.ClientConn
	var watchers sync.WaitGroup
	var ended atomic.Int32
	for range count {
		id, err := servers{s}.submit(ctx, 0, request)
		must(b, err)
		conn := s.connect()
		conns = append(conns, conn)
		stream := openWatcher(ctx, b, conn, id)
		watchers.Go(func() {
			_, _ = stream.Recv() // A queued run has no event.
			ended.Add(1)
		})
	}
	return func() {
		if ended.Load() > 0 {
			b.Errorf("%d watchers were sent away", ended.Load())
		}
		for _, conn := range conns {
			conn.Close()
		}
		watchers.Wait()
	}
}

func BenchmarkDetachedStart(b *testing.B) {
	onBothDatabases(b, func(b *testing.B, database string) {
		b.Helper()
		request, ctx := goodCase(b), begin(b)
		request.Detach = true
		worker, front := newServer(b, database).start(ctx), newServer(b, database, "--workers", "0")
		b.Run("one-server", func(b *testing.B) { measureStarts(ctx, b, worker, request) })
		front.start(ctx)
		b.Run("through-workers=0", func(b *testing.B) { measureStarts(ctx, b, front, request) })
	})
}

// measureStarts times runs from before their submission until a watcher has their first event.
func measureStarts(ctx context.Context, b *testing.B, s *server, request *pb.ValidateContractRequest) {
	b.Helper()
	times := make([]time.Duration, 50)
	for i := range times {
		pause(ctx, time.Duration(i)*2*time.Millisecond) // Gaps differ, so that runs do not fall in step with a poll.
		began := time.Now()
		id, err := servers{s}.submit(ctx, 0, request)
		must(b, err)
		stream := openWatcher(ctx, b, s.conn, id)
		first, err := stream.Recv()
		if times[i] = time.Since(began); first.GetStarted() == nil {
			b.Fatal(first, err)
		}
		_, err = receiveAll(stream)
		must(b, err)
	}
	reportPercentiles(b, times, 50, 90)
}

// BenchmarkTakeover times a run from the death of its server, which has the default lease, until its build starts again.
func BenchmarkTakeover(b *testing.B) {
	onBothDatabases(b, func(b *testing.B, database string) {
		b.Helper()
		ctx := begin(b)
		s, id, release := heldGate(ctx, b, database)
		began := time.Now()
		s.kill()
		release()
		await(ctx, b, "the gate is run again", s.start(ctx).wasBusy)
		b.ReportMetric(time.Since(began).Seconds(), "s")
		b.ReportMetric(0, "ns/op")
		servers{s}.outcome(ctx, b, id, pb.RunState_RUN_STATE_COMPLETED)
	})
}
