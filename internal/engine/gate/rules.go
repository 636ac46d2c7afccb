package gate

import (
	"slices"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/engine/gate/acceptance"
	"github.com/specreferee/referee/internal/engine/gate/migrations"
)

var (
	buildError   = check.Rule{ID: "build.error", Severity: check.Error, Summary: "The project does not build."}
	testFailed   = check.Rule{ID: "tests.failed", Severity: check.Error, Summary: "A test fails, or the tests could not be run to their end."}
	noTests      = check.Rule{ID: "tests.none", Severity: check.Error, Summary: "A project ran no test."}
	lintError    = check.Rule{ID: "lint.error", Severity: check.Error, Summary: "The linter or type checker reports an error."}
	lintWarning  = check.Rule{ID: "lint.warning", Severity: check.Warning, Summary: "The linter or type checker reports a warning."}
	coverageLow  = check.Rule{ID: "coverage.low", Severity: check.Error, Summary: "Total coverage is below the threshold, and so is this file's."}
	fileLong     = check.Rule{ID: "file.long", Severity: check.Warning, Summary: "A source file is near the limit on lines."}
	fileTooLong  = check.Rule{ID: "file.too-long", Severity: check.Error, Summary: "A source file is past the limit on lines."}
	fileUnparsed = check.Rule{ID: "file.unparsed", Severity: check.Warning, Summary: "A source file could not be parsed, wholly or in part."}
	smokeFailed  = check.Rule{ID: "smoke.failed", Severity: check.Error, Summary: "An entry point does not start or answer."}
	smokeUnsure  = check.Rule{ID: "smoke.unconfirmed", Severity: check.Warning, Summary: "A server starts, and has no health path to confirm that it works."}

	configChanged   = check.Rule{ID: "gate.config-changed", Severity: check.Warning, Summary: "The change touches .referee.yaml."}
	markedGenerated = check.Rule{ID: "gate.marked-generated", Severity: check.Warning, Summary: "The change marks a file that people wrote as generated."}
	waiverAdded     = check.Rule{ID: "gate.waiver-added", Severity: check.Warning, Summary: "The change waives a finding."}
	waiverUsed      = check.Rule{ID: "gate.waived", Severity: check.Note, Summary: "A comment waives a finding."}
	waiverIdle      = check.Rule{ID: "gate.waiver-idle", Severity: check.Note, Summary: "A referee:ignore comment has no reason, or waives nothing."}
	debtUnwritten   = check.Rule{ID: "gate.debt-unwritten", Severity: check.Note, Summary: "The debt file could not be written."}
)

// Rules lists every rule that the gate reports by.
func Rules() []check.Rule {
	own := []check.Rule{
		buildError, testFailed, noTests, lintError, lintWarning, coverageLow, fileLong, fileTooLong, fileUnparsed, smokeFailed, smokeUnsure,
		configChanged, markedGenerated, waiverAdded, waiverUsed, waiverIdle, debtUnwritten,
	}
	return slices.Concat(own, testcases.Rules(), stubs.Rules(), parity.Rules(), acceptance.Rules(), migrations.Rules())
}
