package python

import (
	"cmp"
	"context"
	_ "embed"
	"os"
	"path"
	"strconv"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/parity/listing"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

//go:embed outline_listing.py
var listingScript string

var djangoSettings = lazy.Regexp(`DJANGO_SETTINGS_MODULE["']\]?\s*[,=]\s*["']([\w.]+)`)

// ListRoutes implements listing.Lister for Django, Flask, FastAPI and Starlette.
func (Toolchain) ListRoutes(ctx context.Context, base *toolchain.Project) *listing.Listing {
	p, l := open(ctx, base), &listing.Listing{Language: syntax.Python}
	var arguments []string
	manage := lists.Find(p.files, func(name string) bool { return path.Base(name) == "manage.py" })
	if match := djangoSettings().FindStringSubmatch(p.text(manage)); match != nil {
		l.Source, l.Home = listing.Django, p.File(manage)
		arguments = []string{"django", cmp.Or(os.Getenv("DJANGO_SETTINGS_MODULE"), match[1]), p.Abs(path.Dir(manage))}
	} else if a := p.findApp(); a != nil {
		l.Source, l.Home = map[bool]string{true: "Flask", false: "FastAPI"}[a.isFlask], p.File(a.file)
		arguments = []string{p.module(a.file), a.name, strconv.FormatBool(a.isFactory)}
	} else {
		return nil
	}
	command := p.started(p.python(append([]string{"-"}, arguments...)...))
	command.Stdin = listingScript
	return l.Read(p.run(ctx, l.Source+"'s routes", command), &l.Routes)
}
