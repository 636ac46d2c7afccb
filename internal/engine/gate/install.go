package gate

import (
	"cmp"
	"context"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/install"
)

// installFor gets a unit its dependencies, or says why it cannot. Commands from .referee.yaml may use any project below them.
func (t *tools) installFor(ctx context.Context, u *unit) (blocked string) {
	for _, other := range t.units() {
		if other == u || u.isCustom() && u.holds(other.project.Dir) {
			project := *other.project
			project.Progress = u.project.Progress
			blocked = cmp.Or(blocked, install.Ensure(ctx, &project))
		}
	}
	return blocked
}

// installAll comes before a fork in which every command is to run. Each step there learns of a failure from installFor.
func (t *tools) installAll(ctx context.Context, events *check.Stream) (blocked string) {
	for _, u := range t.units() {
		u.project.Progress = func(message string) { events.Progress(buildID, u.label()+": "+t.secrets.Known(message)) }
		blocked = cmp.Or(blocked, t.secrets.Known(install.Ensure(ctx, u.project)))
	}
	return blocked
}
