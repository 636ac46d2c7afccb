package server

import (
	"context"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/run/store"
)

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
		},
			[]string{"engine", "state", "verdict"}),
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
