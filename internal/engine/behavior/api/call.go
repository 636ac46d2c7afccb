package api

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// call is a step that sends a request.
type call struct {
	*driver
	method   string
	path     step.Template
	makeBody bodyMaker
	// With a guard it is sent only if a read of that path shows the mark, since an id may be a lie or be used again.
	guard, mark step.Template
}

func (c *call) readGuard(s *step.Scanner) {
	if c.guard = c.path; !s.Take("it") {
		c.guard = readPath(s, "if")
	}
	if !s.Take("holds") {
		s.Refuse("write if it holds {…}, or if /path holds {…}")
	}
	c.mark = s.JSON()
}

func (c *call) do(ctx context.Context, scene *step.Scene) error {
	if c.guard != "" {
		if isMarked, err := c.isMarked(ctx, scene); !isMarked {
			return err
		}
	}
	return c.sendOwn(ctx, scene)
}

func (c *call) sendOwn(ctx context.Context, scene *step.Scene) error {
	sent, err := c.makeBody(scene)
	if err != nil {
		return err
	}
	return c.request(ctx, scene, c.method, c.path, sent)
}

func (c *call) isMarked(ctx context.Context, scene *step.Scene) (bool, error) {
	if err := c.request(ctx, scene, http.MethodGet, c.guard, body{}); err != nil || c.last.status/100 != 2 {
		return false, err
	}
	if c.guard == c.path {
		return bodyHolds(scene, c.last, scene.FillJSON(c.mark)) == nil, nil
	}
	found, _, err := c.search(ctx, scene, c.last, scene.FillJSON(c.mark))
	return found, err
}

// putOff gives the call as a cleanup by the user who acts now.
func (c *call) putOff() step.Work {
	users := []*session{c.session}
	if given := c.users[GivenUser]; given != nil && given != c.session {
		users = append(users, given)
	}
	return func(ctx context.Context, scene *step.Scene) error {
		defer func(acting *session) { c.session = acting }(c.session)
		reason := ""
		for _, c.session = range users {
			c.last = nil
			if reason = c.tidy(ctx, scene); reason == "" || c.last == nil || !isDenial(c.last.status) {
				break
			}
		}
		if c.method == http.MethodDelete {
			scene.Cleaned(addressOf(scene, c.path), reason)
		}
		return nil
	}
}

func isDenial(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

func isAbsence(status int) bool { return status == http.StatusNotFound || status == http.StatusGone }

func addressOf(scene *step.Scene, path step.Template) string {
	address, _, _ := strings.Cut(scene.FillAs(path, step.InURL), "?")
	return strings.TrimRight(address, "/")
}

// tidy sends a cleanup, and says why its item stays, if it does.
func (c *call) tidy(ctx context.Context, scene *step.Scene) (reason string) {
	if c.guard != "" {
		if isMarked, err := c.isMarked(ctx, scene); err != nil {
			return err.Error()
		} else if !isMarked {
			return c.whyUnmarked(addressOf(scene, c.path))
		}
	}
	read := c.last
	err := c.sendOwn(ctx, scene)
	if err == nil && c.last.status == http.StatusPreconditionRequired && read != nil {
		c.header.Set("If-Match", read.header.Get("ETag"))
		err = c.sendOwn(ctx, scene)
		c.header.Del("If-Match")
	}
	switch {
	case err != nil:
		return err.Error()
	case c.guard == "" && isAbsence(c.last.status), c.last.status == http.StatusAccepted:
		return ""
	case c.last.status/100 != 2:
		return fmt.Sprintf("%s answered %d", c.method, c.last.status)
	case c.guard == "" || c.method != http.MethodDelete:
		return ""
	}
	if isMarked, _ := c.isMarked(ctx, scene); isMarked { // If it cannot be read again, the answer to its deletion stands.
		return "it can still be read after its deletion"
	}
	return ""
}

// whyUnmarked tells an item that is gone from one that cannot be shown to be the clause's own.
func (c *call) whyUnmarked(address string) string {
	wasDeleted := slices.ContainsFunc(c.deleted, func(deleted string) bool { return strings.HasPrefix(address+"/", deleted+"/") })
	switch {
	case wasDeleted, isAbsence(c.last.status):
		return ""
	case c.last.status/100 == 2:
		return "a read does not show what was sent, so it was left alone"
	}
	return fmt.Sprintf("a read answered %d, so it was left alone", c.last.status)
}
