package php

import (
	"context"
	"strings"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/parity/listing"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// ListRoutes implements listing.Lister for Laravel.
func (Toolchain) ListRoutes(ctx context.Context, base *toolchain.Project) *listing.Listing {
	p := open(base)
	if p.First("artisan") == "" {
		return nil
	}
	var printed []struct{ Method, URI string }
	command := proc.Command{Args: []string{"php", "./artisan", "route:list", "--json"}, Dir: p.RunFolder(".")}
	l := &listing.Listing{Source: listing.Laravel, Home: p.File("artisan"), Language: syntax.PHP}
	l.Read(p.RunAs(ctx, "artisan route:list", "install PHP", command), &printed)
	for _, route := range printed {
		if !strings.HasSuffix(route.URI, "{fallbackPlaceholder}") {
			l.Routes = append(l.Routes, listing.Route{Methods: strings.Split(route.Method, "|"), Path: route.URI})
		}
	}
	return l
}
