package migrations

import "github.com/specreferee/referee/internal/check"

var (
	noWayDown      = check.Rule{ID: "migration.no-way-down", Severity: check.Error, Summary: "A migration cannot be undone, though its tool provides for that."}
	pairMismatch   = check.Rule{ID: "migration.pair-mismatch", Severity: check.Error, Summary: "A down file has no up file of the same version and name."}
	versionTwice   = check.Rule{ID: "migration.duplicate-version", Severity: check.Error, Summary: "Two migrations in a folder have one version."}
	severalHeads   = check.Rule{ID: "migration.multiple-heads", Severity: check.Error, Summary: "An Alembic history or a Django app does not end in exactly one migration."}
	destructive    = check.Rule{ID: "migration.destructive", Severity: check.Error, Summary: "A migration destroys data on the way up, and no commit documents it."}
	documentedLoss = check.Rule{ID: "migration.destructive-documented", Severity: check.Warning, Summary: "A migration destroys data on the way up, and a commit documents it."}
	tableRebuilt   = check.Rule{ID: "migration.table-rebuilt", Severity: check.Warning, Summary: "A table is replaced by a copy, which loses whatever the copy leaves out."}
	forwardOnly    = check.Rule{ID: "migration.forward-only", Severity: check.Warning, Summary: "The migrations of a folder have no way down by design."}
	edited         = check.Rule{ID: "migration.edited", Severity: check.Warning, Summary: "A migration that the base has was edited or deleted."}
	outOfOrder     = check.Rule{ID: "migration.out-of-order", Severity: check.Warning, Summary: "A new migration sorts before the latest one of the base."}
)

// Rules lists the kinds of finding of this check.
func Rules() []check.Rule {
	return []check.Rule{noWayDown, pairMismatch, versionTwice, severalHeads, destructive, documentedLoss, tableRebuilt, forwardOnly, edited, outOfOrder}
}
