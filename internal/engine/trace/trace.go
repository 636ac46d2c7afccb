// Package trace follows each requirement to its operations, routes, handlers, tests and observed behavior.
package trace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sourcegraph/conc"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/heap"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/ties"
)

// job is what the checks of one trace share.
type job struct {
	code            *codebase.Codebase
	sources         []*source
	rows            []*row
	scan            *ties.Code
	gates, behavior reports
	stamp           *pb.Tree
	// byID holds the rows that have each id, by its key.
	byID   map[string][]*row
	set    *features.Set
	choice features.Choice
	// bySource tells apart the rows of one id by the names of their sources.
	bySource *namer
}

// Run traces the folder at the request's path, which the caller has allowed. The caller
// has also put the reports of the request's runs among its reports. A refusal comes before the first event.
func Run(ctx context.Context, request *pb.BuildTraceRequest, events *check.Stream) (_ *pb.Report, err error) {
	defer heap.GrowSlowly()()
	j := &job{byID: map[string][]*row{}}
	if err := checkEngines(request.GetReports()); err != nil {
		return nil, err
	}
	if err := codebase.CheckExclusions(request.GetExclude()); err != nil {
		return nil, err
	}
	if j.code, err = codebase.Open(ctx, request.GetPath(), codebase.Options{All: true}); err != nil {
		return nil, err
	}
	defer j.code.Close()
	j.code.Exclude("the request", request.GetExclude())
	var readers conc.WaitGroup
	readers.Go(func() {
		tree := codebase.ReadTree(ctx, j.code.Dir)
		j.stamp = tree.Stamp()
		j.sortReports(request.GetReports(), tree)
	})
	if err = j.discover(ctx, request.GetFeature()); err == nil {
		j.scan = ties.Read(ctx, j.code, j.set)
	}
	readers.Wait()
	if err != nil {
		return nil, err
	}
	report, err := check.Run(ctx, events, pb.Engine_ENGINE_TRACE, []check.Check[*job]{
		{ID: "operations", Step: "1", Title: "Operations", Run: checkOperations},
		{ID: "freshness", Step: "2", Title: "Freshness", Run: checkFreshness},
		{ID: "enums", Step: "3", Title: "Enums", Run: checkEnums},
		{ID: "routes", Step: "4", Title: "Routes", Run: checkRoutes},
		{ID: "handlers", Step: "5", Title: "Handlers", Run: checkHandlers},
		{ID: "tests", Step: "6", Title: "Tests", Run: checkTests},
		{ID: "behavior", Step: "7", Title: "Behavior", Run: checkBehavior},
		{ID: "tasks", Step: "8", Title: "Tasks", Run: checkTasks},
	}, j)
	if err != nil {
		return nil, err
	}
	report.Details, report.Notices = &pb.Report_Trace{Trace: j.details()}, check.Settle(j.set.Notices)
	report.Tree = j.stamp
	return report, nil
}

func (j *job) details() *pb.TraceDetails {
	details := &pb.TraceDetails{GateReports: int32(len(j.gates)), BehaviorReports: int32(len(j.behavior))}
	for _, s := range j.sources {
		contracts := lists.Map(s.Contracts, func(c *features.Contract) string { return c.Path })
		details.Sources = append(details.Sources, &pb.TracedSource{Path: s.GetPath(), Title: redact.Text(s.GetTitle()), Contracts: contracts})
	}
	for _, r := range j.rows {
		r.Text, r.State = redact.Text(r.GetText()), r.state()
		for _, link := range r.links() {
			link.Summary = summarize(link)
		}
		details.Rows = append(details.Rows, r.TraceRow)
	}
	return details
}

// Short names for the states, from the least weighty to the most.
const (
	notNeeded  = pb.LinkState_LINK_STATE_NOT_NEEDED
	holds      = pb.LinkState_LINK_STATE_HOLDS
	notChecked = pb.LinkState_LINK_STATE_NOT_CHECKED
	broken     = pb.LinkState_LINK_STATE_BROKEN
)

func worse(a, b pb.LinkState) pb.LinkState {
	order := []pb.LinkState{notNeeded, holds, notChecked, broken}
	return order[max(slices.Index(order, a), slices.Index(order, b), 0)]
}

// note adds evidence to a link, which is then as bad as the worst of its evidence.
func note(link *pb.Link, state pb.LinkState, at *pb.Location, format string, args ...any) {
	link.State = worse(link.GetState(), state)
	link.Evidence = append(link.Evidence, &pb.LinkEvidence{Text: redact.Text(fmt.Sprintf(format, args...)), Location: at, State: state})
}

// summarize gives the first few pieces of the evidence that decided a link's state.
func summarize(link *pb.Link) string {
	var texts []string
	seen := map[string]bool{}
	for _, evidence := range link.GetEvidence() {
		if evidence.GetState() == link.GetState() && !seen[evidence.GetText()] {
			texts, seen[evidence.GetText()] = append(texts, evidence.GetText()), true
		}
	}
	return firstFew(texts, 3, "; ")
}

// firstFew joins at most so many texts, and counts the rest.
func firstFew(texts []string, most int, separator string) string {
	if len(texts) > most {
		texts = append(texts[:most], fmt.Sprintf("%d more", len(texts)-most))
	}
	return strings.Join(texts, separator)
}

// conclude gives a check the count of the rows whose link holds. A link that was not checked blocks it.
func (j *job) conclude(pass *check.Pass, pick func(*row) *pb.Link, what string) {
	counts, why := map[pb.LinkState]int{}, ""
	for _, r := range j.rows {
		counts[pick(r).GetState()]++
		if why == "" && pick(r).GetState() == notChecked {
			why = r.GetId() + ": " + summarize(pick(r))
		}
	}
	needed := len(j.rows) - counts[notNeeded]
	switch {
	case needed == 0 && pass.Findings() > 0:
		pass.Evidence("no requirement needs one")
	case needed == 0:
		pass.Skip("no requirement needs one")
	case why != "":
		pass.Block("%s %s; %d not checked (%s)", pass.Measure(counts[holds], needed), what, counts[notChecked], why)
	case counts[broken] > 0 && pass.Findings() == 0:
		pass.Block("%s %s; %d depend on an earlier link that is broken", pass.Measure(counts[holds], needed), what, counts[broken])
	default:
		pass.Evidence("%s %s", pass.Measure(counts[holds], needed), what)
	}
}

var rules check.RuleSet

// Rules lists every rule that the trace reports by.
func Rules() []check.Rule { return rules }
