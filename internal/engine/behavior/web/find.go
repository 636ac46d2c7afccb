package web

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/input"

	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// The kinds of element, and what one is wanted for. scripts/find.js reads them.
const (
	clickable, pointable, field, box  = "click", "point", "field", "box"
	toRead, toPoint, toFill, toSelect = "read", "point", "fill", "select"
)

func readQuery(s *step.Scanner, q query) query {
	q.Name = string(s.Quoted())
	if q.Near = s.Take("near"); q.Near || s.Take("in") {
		q.Place = string(s.Quoted())
	}
	return q
}

// query is how a step names an element. Until it is filled, its texts may have placeholders.
type query struct {
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	Place   string `json:"place"`
	Near    bool   `json:"near"`
	Purpose string `json:"purpose"`
	Value   string `json:"value"`
	clicks  int64
	checked bool
}

func (q query) filled(scene *step.Scene) query {
	q.Name, q.Place = fillText(scene, step.Template(q.Name)), fillText(scene, step.Template(q.Place))
	q.Value = scene.Fill(step.Template(q.Value))
	return q
}

// fillText gives a text with its spaces as a page shows them.
func fillText(scene *step.Scene, template step.Template) string {
	return strings.Join(strings.Fields(scene.Fill(template)), " ")
}

func (q query) String() string {
	switch {
	case q.Place == "":
		return step.Encode(q.Name)
	case q.Near:
		return step.Encode(q.Name) + " near " + step.Encode(q.Place)
	}
	return step.Encode(q.Name) + " in " + step.Encode(q.Place)
}

type point struct{ X, Y float64 }

// element is what the page has under a name.
type element struct {
	Missing bool
	// Problem says why it cannot be used.
	Problem string
	Nearest []string
	// Rows counts the rows that have such an element, if several do.
	Rows int
	// Point is where to click it or, if it is missing, where its row is.
	Point *point
	// Done says that it has been given its value.
	Done, Checked, Password bool
	Value                   string
}

// find looks for an element once.
func (d *driver) find(ctx context.Context, q query) (element, error) {
	found, err := call[element](ctx, d, "find", q)
	switch {
	case err != nil:
		return found, err
	case found.Rows > 0:
		return found, step.Block(`%d rows have %s; say which with in "text of the row"`, found.Rows, q)
	case found.Problem != "":
		return found, step.Fail("%s %s%s", q, found.Problem, d.listNearest(ctx, found.Nearest))
	case !found.Missing:
		return found, nil
	case found.Point != nil:
		if err := d.mouse(ctx, input.DispatchMouseEventTypeMouseMoved, *found.Point, 0); err != nil {
			return found, err
		}
	}
	noun := map[string]string{clickable: "nothing to click", pointable: "nothing", field: "no field", box: "no checkbox"}[q.Kind]
	return found, step.Fail("the page shows %s named %s%s", noun, q, d.listNearest(ctx, found.Nearest))
}

func (d *driver) listNearest(ctx context.Context, names []string) string {
	if len(names) == 0 {
		return ""
	}
	d.learnSecrets(ctx)
	for i, name := range names {
		names[i] = step.Encode(d.excerptOf(name, 60))
	}
	return "; the nearest names are " + strings.Join(names, ", ")
}

// await waits for an element that can be used and has stopped moving.
func (d *driver) await(ctx context.Context, q query) (found element, err error) {
	var before *point
	err = d.persist(ctx, func() error {
		for range 2 {
			if found, err = d.find(ctx, q); err != nil || q.Purpose != toPoint || before != nil && *before == *found.Point {
				return err
			}
			before = found.Point
			if err := d.mouse(ctx, input.DispatchMouseEventTypeMouseMoved, *before, 0); err != nil {
				return err
			}
		}
		return step.Fail("%s does not stop moving", q)
	})
	if found.Point != nil && !found.Missing && step.IsFailure(err) {
		return found, nil // A person can hit what moves.
	}
	return found, err
}
