package adopt

import (
	"context"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/relevance"
)

// Route is a route that a person has written down.
type Route struct {
	infer.Route
	At *pb.Location
	// Statuses are those that stand near it, in the order in which they do.
	Statuses []int
	// NeedsToken says that its description names a bearer token.
	NeedsToken bool
	// Nearest is the requirement that it is traced to if none fits. That one is not taken to be served by it.
	Nearest *pb.Requirement

	// described is what it is compared with requirements by.
	described relevance.Operation
	// elsewhere is what the other places that name it say.
	elsewhere string
	citations []citation
	// isDefined says that it has a heading in a page that describes the API, or that a task has it made.
	isDefined bool
}

// citation is a text that may name a route's requirements or story.
type citation struct {
	text string
	// isShared says that the text is about other things too.
	isShared bool
}

// String gives its method and path.
func (r *Route) String() string { return r.Method + " " + r.Path }

// Origin gives the file and line where it is written.
func (r *Route) Origin() string { return Place(r.At) }

// Place names a line of a feature's file.
func Place(at *pb.Location) string { return fmt.Sprintf("%s:%d", Label(at.GetPath()), at.GetLine()) }

// Omission is a route that is written down and not adopted.
type Omission struct {
	Route  string
	At     *pb.Location
	Reason pb.Reason
	Cause  string
}

// UnreadFile is a file that may hold routes.
type UnreadFile struct{ Path, Cause string }

// Found is what some files say of a feature's routes.
type Found struct {
	Routes  []*Route
	Omitted []Omission
	// Read and Unread are the files.
	Read   []string
	Unread []UnreadFile

	// byPurpose is made on first use, once the routes are settled.
	byPurpose map[string][]*Route
}

// mostMentions bounds the work, which grows with the square of their number.
const mostMentions = 5000

// ReadPages finds the routes that Markdown files spell out.
func ReadPages(ctx context.Context, pages []*pb.Document) (*Found, error) {
	f := &Found{}
	var mentions []*mention
	for _, file := range pages {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		content, err := workspace.Text(file)
		if err != nil || file.GetContent() == nil {
			f.Unread = append(f.Unread, UnreadFile{file.GetPath(), "it could not be read as text, or is too large"})
		} else if own := readPage(file.GetPath(), content).mentions(); len(mentions)+len(own) > mostMentions {
			f.Unread = append(f.Unread, UnreadFile{file.GetPath(), fmt.Sprintf("with it, routes are named over %d times", mostMentions)})
		} else {
			f.Read, mentions = append(f.Read, file.GetPath()), append(mentions, own...)
		}
	}
	seen := map[string]bool{}
	groups := fold(mentions)
	for _, g := range groups {
		route := newRoute(g)
		if m, why := g.omission(groups); why != nil {
			if route.At = m.location(); why == ofOtherHost {
				route.Path = m.host + route.Path
			}
			f.omit(route, why)
		} else if !seen[route.Key()] {
			f.Routes, seen[route.Key()] = append(f.Routes, route), true
		}
	}
	return f, ctx.Err()
}

func (f *Found) omit(route *Route, why *mark) {
	f.Omitted = append(f.Omitted, Omission{route.String(), route.At, why.reason, why.cause})
}

func newRoute(g *group) *Route {
	first := g.mentions[0]
	r := &Route{Route: infer.SpelledRoute(g.method, template(g.segments)), At: first.location()}
	r.isDefined = first.line.level > 0 && first.page.declares() ||
		slices.ContainsFunc(g.mentions, func(m *mention) bool { return m.isToBuild })
	r.describe(g.mentions)
	var said []string
	for _, m := range g.mentions {
		if m.mark == nil && m.form != called {
			said, r.citations = append(said, m.summary()), append(r.citations, m.citations()...)
		}
	}
	r.described = relevance.Operation{Method: r.Method, Path: r.Path, Fields: r.Query}
	if len(said) > 0 {
		r.described.Description, r.elsewhere = said[0], strings.Join(said[1:], "\n")
	}
	return r
}

// summary gives the words that say what a route is for.
func (m *mention) summary() string {
	said := m.said
	if m.isDefinition && len(m.nearby) > 0 && !m.nearby[0].inCode {
		said += " " + m.nearby[0].text
	}
	if above := m.line.parent; above != nil && above.level > 2 && above.routes == nil {
		said += " " + above.text
	}
	return said
}

// citations gives what stands by a route, and then the task that it is a detail of.
func (m *mention) citations() []citation {
	own := []string{m.said}
	for _, l := range m.nearby {
		own = append(own, l.text)
	}
	task := m.line
	for task != nil && !taskBox().MatchString(task.text) {
		task = task.parent
	}
	var around []string
	if task != nil {
		for _, l := range m.page.from(task) {
			if l != task && (!l.isUnder(task) || taskBox().MatchString(l.text)) {
				break
			}
			around = append(around, l.text)
		}
	}
	return []citation{{text: strings.Join(own, "\n")}, {text: strings.Join(around, "\n"), isShared: true}}
}

// ReadContracts gives the operations of a person's contracts. The other files are those that they may refer to.
func ReadContracts(ctx context.Context, contracts, files []*pb.Document) (*Found, error) {
	f := &Found{}
	for _, file := range contracts {
		document, err := openapi.LoadAnyVersion(ctx, file, files)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			cause := strings.ReplaceAll(err.Error(), file.GetPath(), Label(file.GetPath()))
			f.Unread = append(f.Unread, UnreadFile{file.GetPath(), cause})
			continue
		}
		f.Read = append(f.Read, file.GetPath())
		for _, unread := range document.Unread {
			f.Unread = append(f.Unread, UnreadFile{file.GetPath(), unread.Name + " was not read"})
		}
		for i, described := range relevance.OperationsOf(document) {
			r := &Route{Route: infer.SpelledRoute(described.Method, described.Path), At: document.Operations[i].Model.GetLocation()}
			r.OperationID, r.described, r.isDefined = described.Name, described, true
			r.citations = []citation{{text: described.Summary + "\n" + described.Description}}
			f.Routes = append(f.Routes, r)
		}
	}
	return f, nil
}
