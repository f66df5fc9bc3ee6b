package server

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"spoon/engine/carte/message"
	"spoon/engine/execution"
	"spoon/graph"
)

var outcomes = map[execution.Status]string{
	execution.Finished: "finished", execution.FinishedWithErrors: "failed", execution.StoppedWithErrors: "failed", execution.Stopped: "stopped",
}

// metrics makes the counters, and the handler that gives them to Prometheus. No label holds a run's name, which has no bound.
func (g *registry) metrics() http.Handler {
	g.ended = prometheus.NewCounterVec(prometheus.CounterOpts{Name: "carte_runs_total", Help: "Runs that have ended."}, []string{"kind", "outcome"})
	g.took = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "carte_run_duration_seconds", Help: "How long runs took, without their time in the queue.", Buckets: prometheus.ExponentialBuckets(0.01, 5, 10),
	}, []string{"kind"})
	for _, outcome := range outcomes { // an alert on the first failure needs the zero before it
		g.ended.WithLabelValues(graph.Job.String(), outcome)
		g.ended.WithLabelValues(graph.Transformation.String(), outcome)
	}
	gauge := func(name, help string, read func() int) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 {
			g.mu.Lock()
			defer g.mu.Unlock()
			return float64(read())
		})
	}
	all := prometheus.NewRegistry()
	all.MustRegister(g.ended, g.took, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		gauge("carte_runs_running", "Runs that are under way.", func() int { return g.working }),
		gauge("carte_runs_queued", "Runs that wait for another to end.", func() int { return len(g.queue) }),
		gauge("carte_runs_kept", "Runs in the list that have ended, or were never started.", func() int { return len(g.idle) }),
	)
	return promhttp.HandlerFor(all, promhttp.HandlerOpts{})
}

func (g *registry) count(kind graph.Kind, ended message.Run) {
	g.ended.WithLabelValues(kind.String(), outcomes[ended.Status]).Inc()
	g.took.WithLabelValues(kind.String()).Observe(ended.Ended.Sub(ended.Started).Seconds())
}
