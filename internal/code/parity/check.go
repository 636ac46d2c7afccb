// Package parity checks that a code base's routes, its clients' calls and its contracts agree.
package parity

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity/clients"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/parity/routing"
)

var (
	noRoute = rules.Error("parity.no-route", "A client calls a path that has no route.",
		"The call will get a 404. Add the route or correct the path.")
	wrongMethod = rules.Error("parity.wrong-method", "A client calls a path with a method that its routes do not take.",
		"The call will get a 405 or a 404. Use the route's method, or add a route for this one.")
	unserved = rules.Error("parity.operation-unserved", "An operation of a contract has no route.",
		"The contract promises something that the server does not serve. Add the route, or remove the operation.")
	fieldMissing = rules.Error("parity.field-missing", "One side requires a field that the other lacks.",
		"The request will be refused, or the reader will get no value. Add the field, or use one name on both sides.")
	fieldType = rules.Error("parity.field-type", "The two sides give a field different types.",
		"The value will be refused or misread at run time. Use one type on both sides.")
	uncalled = rules.Warning("parity.route-uncalled", "No client calls a route.",
		"The route may be dead, or its client unwritten. Call it or remove it, unless its clients lie elsewhere.")
	unresolved = rules.Note("parity.call-unresolved", "Where a call leads could not be told.",
		"The call was not compared with any route. Check it yourself, or write its path as a literal or a constant.")
)

var rules check.RuleSet

// Rules lists the rules that the check reports by.
func Rules() []check.Rule { return rules }

// judge compares the sides of one code base.
type judge struct {
	pass    *check.Pass
	code    *codebase.Codebase
	waivers Waivers
	server  *routing.Server
	served  *routing.Table
	proxied []string
	// isEmptyServer says that the code is an application with no route, and no client.
	isEmptyServer bool
	// heard says who listed routes, and who could not.
	heard []string
	// called holds the routes that a call reaches, and noted the requests whose routes are among them.
	called, noted map[string]bool
	// compared holds the pairs of types already judged, since one fault may show in many calls.
	compared map[[2]*outline.Class]bool
	// unmentioned says of each query parameter that was sought whether no code names it.
	unmentioned map[string]bool
}

// Check judges the whole code base whatever changed, since a change to one side breaks the other. witness may be nil.
func Check(ctx context.Context, pass *check.Pass, code *codebase.Codebase, facts []*outline.Facts, waivers Waivers, witness Witness) error {
	pages, unreadPage := outline.ScanPages(code)
	p := evaluate.Link(ctx, slices.Concat(facts, pages))
	j := &judge{
		pass: pass, code: code, waivers: waivers, server: routing.Find(ctx, p, code),
		called: map[string]bool{}, noted: map[string]bool{}, compared: map[[2]*outline.Class]bool{}, unmentioned: map[string]bool{},
	}
	j.proxied = lists.FlatMap(p.Facts, func(file *outline.Facts) []string { return file.Proxied })
	contracts, unread := loadContracts(ctx, code)
	var calls []*clients.Call
	if len(j.server.Routes)+len(contracts)+len(unread) > 0 {
		calls = clients.Find(ctx, p)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	hasClient := slices.ContainsFunc(calls, func(c *clients.Call) bool { return c.Doubt == "" })
	if witness != nil && (hasClient || len(contracts) > 0) {
		j.hear(ctx, p, witness, contracts)
	}
	j.served, j.isEmptyServer = j.server.Table, j.server.HasApplication() && len(j.server.Routes) == 0 && !hasClient
	j.noteUnreadContracts(unread, j.hasServer() || hasClient || j.server.HasUnread())
	j.judge(contracts, calls)
	if unreadPage != "" && (j.hasServer() || len(contracts) > 0) {
		pass.Block("%s", unreadPage)
	}
	return nil
}

func (j *judge) hasServer() bool { return len(j.server.Routes) > 0 || j.isEmptyServer }

func (j *judge) judge(contracts []*contract, calls []*clients.Call) {
	operations, others := j.ownOperations(contracts)
	if !j.hasServer() {
		j.noteUnreadServer(operations)
		j.served = routing.NewTable(lists.Map(operations, func(operation placed) *routing.Route { return operation.Route }))
	}
	resolved, total, unjudged := j.judgeCalls(calls)
	hasClient := resolved > 0 || slices.ContainsFunc(unjudged, func(o omission) bool { return o.isNeeded })
	if j.hasServer() || hasClient {
		j.noteUnjudged(contracts, others)
	}
	if !hasClient && (!j.hasServer() || len(operations) == 0) || len(j.served.Routes) == 0 && !j.isEmptyServer {
		j.pass.Revise(func(result *pb.CheckResult) {
			result.Findings = slices.DeleteFunc(result.Findings, func(f *pb.Finding) bool { return strings.HasPrefix(f.GetRule(), "parity.") })
		})
		if j.heard != nil && j.server.HasUnread() && len(operations) > 0 {
			j.pass.Evidence("%s", strings.Join(j.heard, "; "))
		} else {
			j.pass.Skip("fewer than two of server, client and OpenAPI contract")
		}
		return
	}
	for _, call := range unjudged {
		j.omit(call)
	}
	for _, operation := range operations {
		switch {
		case j.hasServer():
			j.judgeOperation(operation)
		case operation.match.Route != nil: // Its unread server is in the account already.
		case j.server.HasApplication() && !operation.isPublic:
			j.omit(omission{
				item: operationItem(operation.String(), operation.At), reason: pb.Reason_REASON_UNRESOLVED,
				cause: "the code's own application has no route, and may be there only to serve the client's files", mend: "Add the route",
			})
		default:
			j.pass.Judged(operationItem(operation.String(), operation.At))
		}
	}
	if j.hasServer() && resolved > 0 {
		j.reportUncalled()
	}
	evidence := []string{check.Count(len(j.server.Routes), "route")}
	if total > 0 {
		evidence = append(evidence, "calls resolved "+j.pass.Measure(resolved, total))
	}
	if len(operations) > 0 {
		evidence = append(evidence, check.Count(len(operations), "contract operation"))
	}
	j.pass.Evidence("%s", strings.Join(append([]string{strings.Join(evidence, ", ")}, j.heard...), "; "))
}

func (j *judge) suggest(path routing.Pattern) string {
	if near := j.served.Nearest(path); near != nil {
		return fmt.Sprintf(" The nearest route is %s at %s.", near, where(near.At))
	}
	return ""
}

func where(at *pb.Location) string { return fmt.Sprintf("%s:%d", at.GetPath(), at.GetLine()) }

// routeKey is the same for the copies of a route whose router is mounted twice, and differs between those of one resource.
func routeKey(r *routing.Route) string {
	if r.Handler != nil {
		return fmt.Sprintf("%s %s %p", r.Method, where(r.At), r.Handler)
	}
	return fmt.Sprint(r.Method, where(r.At), r.Path[max(slices.Index(r.Path, r.Path.LastLiteral()), 0):])
}

func (j *judge) reportUncalled() {
	for _, r := range j.server.Routes {
		if j.called[routeKey(r)] || r.IsOperational() || !j.code.InScope(r.At.GetPath()) {
			continue
		}
		j.called[routeKey(r)] = true
		j.pass.Report(uncalled, &pb.Finding{
			Message: fmt.Sprintf("No client calls %s.", r), Remedy: "Call it, remove it, or leave it if it serves others.",
			Subjects: []string{cmp.Or(r.Method, "ANY") + " " + r.Path.String()}, Location: r.At,
		})
	}
}
