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

// putOff gives the call as a cleanup by the user who acts now. The given credential may step in only where a guard shows whose item
// it is: without one, DELETE /me would remove that credential's own account.
func (c *call) putOff() step.Work {
	user, users := c.user, []*session{c.session}
	if given := c.users[GivenUser]; given != nil && given != c.session && c.guard != "" {
		users = append(users, given)
	}
	return func(ctx context.Context, scene *step.Scene) error {
		defer func(name string, acting *session) { c.user, c.session = name, acting }(c.user, c.session)
		c.user = user
		address, reason := addressOf(scene, c.path, user), ""
		// An item has a cleanup for each value that it may have. With a query, one address may stand for several items.
		if c.guard == c.path && !strings.Contains(string(c.path), "?") && scene.WasCleaned(address) {
			return nil
		}
		for _, c.session = range users {
			c.last = nil
			if reason = c.tidy(ctx, scene, address); reason == "" || c.last == nil || !isDenial(c.last.status) {
				break
			}
		}
		if c.method == http.MethodDelete {
			scene.Cleaned(address, reason)
		}
		return nil
	}
}

func isDenial(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

func isAbsence(status int) bool { return status == http.StatusNotFound || status == http.StatusGone }

// addressOf tells one thing from another. A path with no id, such as /me, means another thing for each user.
func addressOf(scene *step.Scene, path step.Template, user string) string {
	address, _, _ := strings.Cut(scene.FillAs(path, step.InURL), "?")
	if path.IsFixed() && user != MainUser {
		return address + " of " + user
	}
	return strings.TrimRight(address, "/")
}

// tidy sends a cleanup, and says why its item stays, if it does.
func (c *call) tidy(ctx context.Context, scene *step.Scene, address string) (reason string) {
	if c.guard != "" {
		if isMarked, err := c.isMarked(ctx, scene); err != nil {
			return err.Error()
		} else if !isMarked {
			return c.whyUnmarked(address)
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
	case c.guard == "" && (isAbsence(c.last.status) || c.wasDeleted(address)), c.last.status == http.StatusAccepted:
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
	switch {
	case c.wasDeleted(address), isAbsence(c.last.status):
		return ""
	case c.last.status/100 == 2:
		return "a read does not show what was sent, so it was left alone"
	}
	return fmt.Sprintf("a read answered %d, so it was left alone", c.last.status)
}

func (c *call) wasDeleted(address string) bool {
	return slices.ContainsFunc(c.deleted, func(deleted string) bool { return strings.HasPrefix(address+"/", deleted+"/") })
}
