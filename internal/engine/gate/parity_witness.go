package gate

import (
	"context"
	"time"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/parity/listing"
)

// listingLimit is how long an application gets to load and list its routes.
const listingLimit = time.Minute

// routeWitness runs each project's code for the parity check, once the smoke step has run it.
type routeWitness struct {
	*tools
	pass *check.Pass
}

func (w routeWitness) Frameworks(ctx context.Context) (listings []*listing.Listing) {
	w.step(ctx, w.pass, smokeID)
	w.turn.Lock()
	defer w.turn.Unlock()
	for _, u := range w.units() {
		if lister, canList := u.toolchain.(listing.Lister); canList {
			if found := u.list(ctx, lister); found != nil {
				found.Folder, listings = u.project.Dir, append(listings, found)
			}
		}
	}
	return listings
}

// list keeps the application from credentials wherever the smoke step does.
func (u *unit) list(ctx context.Context, lister listing.Lister) *listing.Listing {
	if u.app != nil {
		restore, err := u.project.Code.HideEnvFiles(ctx, u.app.EnvFiles)
		defer restore()
		if err != nil {
			return nil // The smoke step has said so.
		}
		ctx = proc.WithoutCredentials(ctx, append([]string{u.app.AuthEnv}, u.app.Env...))
	}
	project := *u.project
	project.Timeout = min(project.Timeout, listingLimit)
	return lister.ListRoutes(ctx, &project)
}

func (w routeWitness) RunningApps(ctx context.Context, isAsked func(method, path string) bool) (listings []*listing.Listing) {
	started := w.step(ctx, w.pass, smokeID)
	w.turn.Lock()
	defer w.turn.Unlock()
	for _, o := range started {
		if o.HasFailure() || o.Blocked != "" || o.Skipped != "" {
			continue
		}
		visited, project := *o.unit, *o.unit.project
		visited.project, project.Visit = &project, func(url string) {
			if routes := listing.OfRunningApp(ctx, url, isAsked); routes != nil {
				listings = append(listings, &listing.Listing{Source: "the running app", Home: o.unit.home, Routes: routes})
			}
		}
		w.runAndKeep(ctx, &visited, smokeID)
	}
	return listings
}
