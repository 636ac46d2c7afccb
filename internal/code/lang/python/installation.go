package python

import (
	"context"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// describeScript prints the version, and where packages are imported from: the path without the standard library, and the
// folder of each editable install. It first drops the working folder, whose modules must not stand in for the standard ones.
const describeScript = `
import sys
sys.path[:] = [place for place in sys.path if place]
import glob, json, os, urllib.parse
print(sys.version)
for place in sys.path:
    if place != os.path.dirname(os.__file__):
        print(place)
    for name in sorted(glob.glob(os.path.join(glob.escape(place), "*.dist-info", "direct_url.json"))):
        with open(name, encoding="utf-8") as file:
            origin = json.load(file)
        if origin.get("dir_info", {}).get("editable"):
            folder = urllib.parse.unquote(urllib.parse.urlparse(origin["url"]).path)
            print(folder.lstrip("/") if os.name == "nt" else folder)
`

// Describe implements toolchain.Describer.
func (Toolchain) Describe(ctx context.Context, base *toolchain.Project) toolchain.Installation {
	found := base.AskVersions(ctx, proc.Command{
		Args: []string{open(ctx, base).interpreter, "-B", "-c", describeScript}, Env: []string{"PYTHONIOENCODING=utf-8"},
	})
	found.Places = found.Lines()
	for _, settings := range []string{".config/ruff", ".config/mypy", ".mypy.ini", ".pylintrc", ".config/pylintrc"} {
		found.Places = append(found.Places, toolchain.InHome(settings))
	}
	return found
}
