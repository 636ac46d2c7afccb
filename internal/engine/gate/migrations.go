package gate

import (
	"context"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/engine/gate/migrations"
)

var migrationsCheck = check.Check[*job]{
	Step: "8", ID: "migrations", Title: "Migrations", Run: checkMigrations,
	Facts: []check.Fact{migrationFacts}, Waivable: true, KnowsOldDebt: true,
}

var migrationFacts = facts.DefineOnText("migrations", migrations.Scan)

func checkMigrations(ctx context.Context, pass *check.Pass, j *job) error {
	j.accountForOmissions(pass)
	return migrations.Check(ctx, pass, j.code, migrationFacts.All(j.facts))
}
