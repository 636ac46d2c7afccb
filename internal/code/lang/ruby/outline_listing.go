package ruby

import (
	"context"
	_ "embed"

	"github.com/specreferee/referee/internal/code/parity/listing"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

//go:embed outline_listing.rb
var listingScript string

// ListRoutes implements listing.Lister. It asks for what `rails routes` prints, whose columns differ between versions.
func (Toolchain) ListRoutes(ctx context.Context, base *toolchain.Project) *listing.Listing {
	p := open(base)
	if !p.isRails() {
		return nil
	}
	l := &listing.Listing{Source: listing.Rails, Home: p.File("config/routes.rb"), Language: syntax.Ruby}
	command, _, blocked := p.command(job{name: "routes"})
	if l.Failure = blocked; blocked != "" {
		return l
	}
	command.Args, command.Stdin = []string{"ruby", "-"}, listingScript
	return l.Read(p.RunAs(ctx, "rails routes", installRuby, command), &l.Routes)
}
