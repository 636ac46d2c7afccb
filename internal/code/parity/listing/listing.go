// Package listing holds what an application says of its own routes: through its framework, or as it runs.
package listing

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// The frameworks whose paths have a syntax of their own. Django's are regular expressions.
const (
	Django  = "Django"
	Rails   = "Rails"
	Laravel = "Laravel"
)

// Listing is one application's answer.
type Listing struct {
	// Source names who gave it, such as Django.
	Source string
	// Home is the file of the code base that stands for the application, and Folder is its project's.
	Home, Folder string
	// Language is set where the listing has every route that the application declares in it.
	Language syntax.Language
	Routes   []Route
	// Failure says why there is no answer.
	Failure string
}

// Route is a path with its methods. One with none takes any.
type Route struct {
	Methods []string
	Path    string
	// IsMount says that another application, which was not asked, has the paths below it.
	IsMount bool
}

// Lister is a toolchain that can ask a project's framework. It gives nil for a project with none that can answer.
type Lister interface {
	ListRoutes(ctx context.Context, project *toolchain.Project) *Listing
}

// Read decodes the last line of a run's output that is a JSON list, since an application may print as it loads and ends.
func (l *Listing) Read(run *toolchain.Run, into any) *Listing {
	l.Failure = "it printed no routes"
	for line := range strings.Lines(run.Result.Stdout) {
		if strings.HasPrefix(line, "[{") && json.Unmarshal([]byte(line), into) == nil {
			l.Failure = ""
		}
	}
	if run.Blocked != "" {
		l.Failure = run.Blocked
	} else if run.Result.ExitCode != 0 {
		l.Failure = "the application did not load"
	}
	return l
}
