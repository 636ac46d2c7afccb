// Package parity checks that a code base's routes, its clients' calls and its contracts agree.
package parity

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/parity/clients"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/parity/routing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
)

var (
	noRoute      = check.Rule{ID: "parity.no-route", Severity: check.Error, Summary: "A client calls a path that has no route."}
	wrongMethod  = check.Rule{ID: "parity.wrong-method", Severity: check.Error, Summary: "A client calls a path with a method that its routes do not take."}
	unserved     = check.Rule{ID: "parity.operation-unserved", Severity: check.Error, Summary: "An operation of a contract has no route."}
	fieldMissing = check.Rule{ID: "parity.field-missing", Severity: check.Error, Summary: "One side requires a field that the other lacks."}
	fieldType    = check.Rule{ID: "parity.field-type", Severity: check.Error, Summary: "The two sides give a field different types."}
	uncalled     = check.Rule{ID: "parity.route-uncalled", Severity: check.Warning, Summary: "No client calls a route."}
	unresolved   = check.Rule{ID: "parity.call-unresolved", Severity: check.Note, Summary: "Where a call leads could not be told."}
)

// Rules lists the rules that the check reports by.
func Rules() []check.Rule {
	return []check.Rule{noRoute, wrongMethod, unserved, fieldMissing, fieldType, uncalled, unresolved}
}

// judge compares the sides of one code base.
type judge struct {
	pass    *check.Pass
	server  *routing.Server
	served  *routing.Table
	proxied []string
	// called holds the routes that a call reaches, and noted the requests whose routes are among them.
	called, noted map[string]bool
	// compared holds the pairs of types already judged, since one fault may show in many calls.
	compared map[[2]*outline.Class]bool
}

// Check judges the whole code base whatever changed, since a change to one side breaks the other.
func Check(ctx context.Context, pass *check.Pass, code *codebase.Codebase, facts []*outline.Facts) error {
	pages, unreadPage := outline.ScanPages(code)
	p := evaluate.Link(ctx, slices.Concat(facts, pages))
	j := &judge{
		pass: pass, server: routing.Find(ctx, p, code),
		called: map[string]bool{}, noted: map[string]bool{}, compared: map[[2]*outline.Class]bool{},
	}
	j.served = j.server.Table
	for _, file := range p.Facts {
		j.proxied = append(j.proxied, file.Proxied...)
	}
	contracts, unread := loadContracts(ctx, code)
	var calls []*clients.Call
	if len(j.server.Routes)+len(contracts)+len(unread) > 0 {
		calls = clients.Find(ctx, p)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	hasServer, hasClient := len(j.server.Routes) > 0, slices.ContainsFunc(calls, func(c *clients.Call) bool { return c.Doubt == "" })
	blocked := ""
	if len(unread) > 0 && (hasServer || hasClient) {
		blocked = "a contract was not read: " + unread[0].Error()
	} else if hasServer || len(contracts) > 0 {
		blocked = unreadPage
	}
	operations := j.judgeContracts(contracts)
	if !hasServer {
		j.served = routing.NewTable(operations)
	}
	resolved, total := j.judgeCalls(calls)
	switch {
	case blocked != "":
		pass.Block("%s", blocked)
		return nil
	case resolved == 0 && (!hasServer || len(operations) == 0) || len(j.served.Routes) == 0:
		pass.Revise(func(result *pb.CheckResult) { result.Findings = nil })
		pass.Skip("fewer than two of server, client and OpenAPI contract")
		return nil
	case hasServer && resolved > 0:
		j.reportUncalled(code)
	}
	evidence := []string{check.Count(len(j.server.Routes), "route")}
	if total > 0 {
		evidence = append(evidence, "calls resolved "+pass.Measure(resolved, total))
	}
	if len(operations) > 0 {
		evidence = append(evidence, check.Count(len(operations), "contract operation"))
	}
	pass.Evidence("%s", strings.Join(evidence, ", "))
	return nil
}

func (j *judge) judgeContracts(contracts []*contract) (all []*routing.Route) {
	hasServer, seen := len(j.server.Routes) > 0, map[string]bool{}
	for _, c := range contracts {
		operations, served := c.place(j.served)
		if hasServer && served == 0 && c.public {
			continue
		}
		for _, operation := range operations {
			// A contract is often kept as both YAML and JSON.
			if seen[operation.String()] {
				continue
			}
			seen[operation.String()], all = true, append(all, operation)
			if r := j.served.Implementing(operation); r != nil {
				j.compare(operation.String(), r.At, side{"the contract", operation.Bodies()}, side{"the handler", r.Bodies()}, operation.At)
			} else if hasServer {
				j.reportUnserved(operation)
			}
		}
	}
	return all
}

func (j *judge) reportUnserved(operation *routing.Route) {
	finding := &pb.Finding{Subjects: []string{operation.String()}, Location: operation.At}
	if hidden := j.server.Hiding(operation.Path, false); hidden != nil {
		j.pass.Block("%s may be among the routes at %s, which could not be read", operation, where(hidden.At))
		return
	}
	finding.Message = fmt.Sprintf("The contract has %s, and no route serves it.", operation)
	finding.Remedy = "Add the route, or take the operation out of the contract." + j.suggest(operation.Path)
	j.pass.Report(unserved, finding)
}

func (j *judge) suggest(path routing.Pattern) string {
	if near := j.served.Nearest(path); near != nil {
		return fmt.Sprintf(" The nearest route is %s at %s.", near, where(near.At))
	}
	return ""
}

func where(at *pb.Location) string { return fmt.Sprintf("%s:%d", at.GetPath(), at.GetLine()) }

func (j *judge) reportUncalled(code *codebase.Codebase) {
	for _, r := range j.server.Routes {
		key := r.Method + where(r.At)
		if j.called[key] || r.IsChore() || !code.InScope(r.At.GetPath()) {
			continue
		}
		j.called[key] = true
		j.pass.Report(uncalled, &pb.Finding{
			Message: fmt.Sprintf("No client calls %s.", r), Remedy: "Call it, remove it, or leave it if it serves others.",
			Subjects: []string{cmp.Or(r.Method, "ANY") + " " + r.Path.String()}, Location: r.At,
		})
	}
}
