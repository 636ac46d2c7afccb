package parity

import (
	"context"
	"fmt"
	"slices"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/listing"
	"github.com/specreferee/referee/internal/code/parity/routing"
)

// Witness runs the project's code to learn its routes.
type Witness interface {
	// Frameworks has each application's framework list them.
	Frameworks(ctx context.Context) []*listing.Listing
	// RunningApps starts each server, and tries the operations of its own document that are asked for.
	RunningApps(ctx context.Context, isAsked func(method, path string) bool) []*listing.Listing
}

// hear prefers a framework's word to the source. A running app is asked only about what is still in doubt.
func (j *judge) hear(ctx context.Context, p *evaluate.Program, witness Witness, contracts []*contract) {
	if j.server.HasApplication() || j.server.HasUnread() {
		j.adopt(p, witness.Frameworks(ctx))
	}
	isInDoubt := func(match routing.Match) bool { return match.Doubt >= routing.MethodsUnknown }
	if operations, _ := j.ownOperations(contracts); slices.ContainsFunc(operations, func(o placed) bool { return isInDoubt(o.match) }) {
		j.adopt(p, witness.RunningApps(ctx, func(method, path string) bool {
			return isInDoubt(j.server.Implementing(routing.Request{Method: method, Path: routing.Patterns(path)[0]}))
		}))
	}
}

func (j *judge) adopt(p *evaluate.Program, listings []*listing.Listing) {
	for _, l := range listings {
		if l.Failure != "" {
			j.heard = append(j.heard, fmt.Sprintf("read from source, since %s could not list its routes: %s", l.Source, l.Failure))
			continue
		}
		j.server.Adopt(p, l)
		j.heard = append(j.heard, fmt.Sprintf("%s listed %s", l.Source, check.Count(len(l.Routes), "path")))
	}
}
