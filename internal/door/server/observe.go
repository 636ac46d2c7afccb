package server

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"time"

	middleware "github.com/grpc-ecosystem/go-grpc-middleware/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/run/store"
)

// observer logs and counts calls and the ends of runs. It is given nothing that a caller wrote.
type observer struct {
	log     *slog.Logger
	metrics *metrics
}

// note is what the handling of a call finds out for its line in the log.
type note struct{ caller, run string }

type noteKey struct{}

// noteOf gives a note that no one reads where calls are not observed.
func noteOf(ctx context.Context) *note {
	if n, ok := ctx.Value(noteKey{}).(*note); ok {
		return n
	}
	return &note{}
}

func (o observer) unary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	n, began := &note{}, time.Now()
	response, err := handle(context.WithValue(ctx, noteKey{}, n), request)
	o.called(info.FullMethod, n, time.Since(began), err)
	return response, err
}

func (o observer) stream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	n, began, noted := &note{}, time.Now(), middleware.WrapServerStream(stream)
	noted.WrappedContext = context.WithValue(stream.Context(), noteKey{}, n)
	err := handle(service, noted)
	o.called(info.FullMethod, n, time.Since(began), err)
	return err
}

// turnedAway records a request that the door refused. Its path is a stranger's text, so it is left out.
func (o observer) turnedAway(token *Token, err error) {
	n := &note{}
	if token != nil {
		n.caller = token.Name
	}
	o.called("none", n, 0, err)
}

func (o observer) called(fullMethod string, n *note, took time.Duration, err error) {
	if isHealthMethod(fullMethod) {
		return
	}
	method, outcome := fullMethod[strings.LastIndexByte(fullMethod, '/')+1:], status.Convert(err)
	o.metrics.calls.WithLabelValues(method, outcome.Code().String()).Inc()
	o.metrics.callSeconds.WithLabelValues(method).Observe(took.Seconds())
	line := []any{"method", method, "code", outcome.Code().String(), "seconds", seconds(took)}
	if n.caller != "" {
		line = append(line, "caller", n.caller)
	}
	if n.run != "" {
		line = append(line, "run", n.run)
	}
	for _, detail := range outcome.Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			line = append(line, "reason", info.GetReason())
		}
	}
	o.log.Info("call", line...)
}

func (o observer) runEnded(run *pb.Run, finished *pb.Finished, took time.Duration) {
	engine, state := label(run.GetEngine().String(), "ENGINE_"), label(finished.GetState().String(), "RUN_STATE_")
	verdict := "none"
	if finished.GetReport() != nil {
		verdict = label(finished.GetReport().GetVerdict().String(), "VERDICT_")
	}
	o.metrics.runsEnded.WithLabelValues(engine, state, verdict).Inc()
	o.metrics.runSeconds.WithLabelValues(engine).Observe(took.Seconds())
	o.log.Info("run ended", "run", run.GetId(), "engine", engine, "state", state,
		"verdict", verdict, "attempts", run.GetAttempts(), "seconds", seconds(took))
}

func label(enumName, prefix string) string {
	return strings.ToLower(strings.TrimPrefix(enumName, prefix))
}

func seconds(took time.Duration) float64 { return float64(took.Microseconds()) / 1e6 }

type metrics struct {
	page                    http.Handler
	calls, runsEnded        *prometheus.CounterVec
	callSeconds, runSeconds *prometheus.HistogramVec
}

func newMetrics(db *store.Store, svc *service.Service) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), runCounts{
		db:   db,
		runs: prometheus.NewDesc("referee_runs", "Runs in the database that have not ended.", []string{"state"}, nil),
		isUp: prometheus.NewDesc("referee_database_up", "1 if the database answered this scrape.", nil, nil),
	})
	in := promauto.With(registry)
	in.NewGaugeFunc(prometheus.GaugeOpts{Name: "referee_calls_in_flight", Help: "Inline calls and admissions under way."}, svc.Calls)
	in.NewGaugeFunc(prometheus.GaugeOpts{Name: "referee_watchers", Help: "Calls that follow a run."}, svc.Watchers)
	return &metrics{
		page:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		calls: in.NewCounterVec(prometheus.CounterOpts{Name: "referee_calls_total", Help: "Calls that have ended."}, []string{"method", "code"}),
		runsEnded: in.NewCounterVec(prometheus.CounterOpts{
			Name: "referee_runs_ended_total", Help: "Runs that this server's workers brought to an end.",
		}, []string{"engine", "state", "verdict"}),
		callSeconds: in.NewHistogramVec(prometheus.HistogramOpts{
			Name: "referee_call_duration_seconds", Help: "How long calls took.", Buckets: prometheus.ExponentialBuckets(0.001, 2.5, 15),
		}, []string{"method"}),
		runSeconds: in.NewHistogramVec(prometheus.HistogramOpts{
			Name: "referee_run_duration_seconds", Help: "How long the last attempts at runs took.",
			Buckets: prometheus.ExponentialBuckets(0.01, 3, 14),
		}, []string{"engine"}),
	}
}

// runCounts asks the database at each scrape. Without an answer it gives no count, rather than a wrong one.
type runCounts struct {
	db         *store.Store
	runs, isUp *prometheus.Desc
}

func (c runCounts) Describe(out chan<- *prometheus.Desc) {
	out <- c.runs
	out <- c.isUp
}

func (c runCounts) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), databasePatience)
	defer cancel()
	isUp := 1.0
	for name, state := range map[string]pb.RunState{"queued": pb.RunState_RUN_STATE_QUEUED, "running": pb.RunState_RUN_STATE_RUNNING} {
		if count, err := c.db.Count(ctx, state); err == nil {
			out <- prometheus.MustNewConstMetric(c.runs, prometheus.GaugeValue, float64(count), name)
		} else {
			isUp = 0
		}
	}
	out <- prometheus.MustNewConstMetric(c.isUp, prometheus.GaugeValue, isUp)
}
