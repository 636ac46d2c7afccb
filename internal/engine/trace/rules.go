package trace

import "github.com/specreferee/referee/internal/check"

var (
	operationMissing = check.Rule{ID: "trace.operation-missing", Severity: check.Error, Summary: "An endpoint requirement has no operation."}
	linkSuggested    = check.Rule{ID: "trace.link-suggested", Severity: check.Note, Summary: "An operation looks like a requirement's, and nothing links them."}
	contractStale    = check.Rule{ID: "trace.contract-stale", Severity: check.Error, Summary: "A requirement was added, changed or removed since its contract was made."}
	enumDiffers      = check.Rule{ID: "trace.enum-differs", Severity: check.Error, Summary: "The spec and the contract list different values for a field."}
	routeMissing     = check.Rule{ID: "trace.route-missing", Severity: check.Error, Summary: "A requirement's operation has no route."}
	routeUnasked     = check.Rule{ID: "trace.route-unasked", Severity: check.Warning, Summary: "No requirement asks for a route."}
	handlerStub      = check.Rule{ID: "trace.handler-stub", Severity: check.Error, Summary: "A route's handler, or a function that it calls, is a stub."}
	testBroken       = check.Rule{ID: "trace.test-broken", Severity: check.Error, Summary: "A test that names a requirement failed, is skipped or asserts nothing."}
	behaviorFailed   = check.Rule{ID: "trace.behavior-failed", Severity: check.Error, Summary: "A behavior clause that cites a requirement failed."}
	taskFileMissing  = check.Rule{ID: "trace.task-file-missing", Severity: check.Error, Summary: "A ticked task names a file that does not exist."}
	reportFails      = check.Rule{ID: "trace.report-failed", Severity: check.Error, Summary: "A gate or behavior report of these files has the verdict FAIL."}
)

// Rules lists every rule that the trace reports by.
func Rules() []check.Rule {
	return []check.Rule{
		operationMissing, linkSuggested, contractStale, enumDiffers, routeMissing, routeUnasked, handlerStub, testBroken, behaviorFailed,
		taskFileMissing, reportFails,
	}
}
