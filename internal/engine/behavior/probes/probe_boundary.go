package probes

import (
	"net/http"
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/script"
)

// maxEdges bounds the requests of one clause.
const maxEdges = 32

// edgeTrial sends one operation the values at and beyond the edges of what it takes.
type edgeTrial struct {
	*script.Script
	op   *model.Operation
	item *script.Item
	sent int
}

func probeBoundary(s *script.Script, op *model.Operation) string {
	t := &edgeTrial{Script: s, op: op}
	r := op.Resource
	isByID := r != nil && op == r.Read && op.Subject == r && (s.CanMake(r) || r.List != nil)
	var edges []edge
	switch {
	case op.Method == http.MethodGet:
		for _, p := range queryOf(op) {
			edges = append(edges, queryEdges(p)...)
		}
		if edges == nil && !isByID {
			return ""
		}
		if r != nil && op == r.List {
			t.item = s.TryCreate(r)
		}
		s.Require(script.Call{Op: op, Item: t.item})
		s.Say("expect success")
	case op.IsSafe() || op.Method == http.MethodDelete || op.IsSignIn() || op.EndsSession() || !schema.IsJSON(op.MediaType) || op.Body == nil:
		return ""
	default:
		if made := control(s, script.Call{Op: op, MayPrepare: true}); op.Updates() {
			t.item = made
		}
		s.Say("expect success")
		if edges = t.bodyEdges(); edges == nil {
			return ""
		}
	}
	t.sendAll(edges)
	if isByID {
		t.sendIDs(s.ItemOf(r))
	}
	if op.Updates() {
		s.Tries(script.Call{Op: op, Item: t.item}) // The cleanup knows the item by a fresh value.
	}
	return op.Route() + " takes values on its documented bounds, and answers odd ones with no 5xx"
}

// sendAll sends the values of each kind together. If they are refused each goes alone, since one refusal may hide a crash.
func (t *edgeTrial) sendAll(edges []edge) {
	var alone []edge
	for kind := range edgeKinds {
		alike, values := lists.Filter(edges, func(e edge) bool { return e.kind == kind }), script.Values{}
		for _, e := range alike {
			values[e.name] = e.json
		}
		if len(alike) == 1 || len(alike) > 1 && !t.send(values, kind <= onMaximum).isTaken() {
			alone = append(alone, alike...)
		}
	}
	for _, e := range alone {
		if t.sent >= maxEdges {
			return
		}
		// Only the bound is to blame if the value next to it is taken. Otherwise a rule that no schema tells may be.
		if t.send(script.Values{e.name: e.json}, e.inside != "").isInvalid() && e.inside != "" &&
			t.send(script.Values{e.name: e.inside}, true).isTaken() {
			t.offer(script.Values{e.name: e.json}, func() { t.Say("expect status 2xx") })
		}
	}
}

// outcome is what became of a request. Its status is 0 if it was not sent.
type outcome struct {
	status int
	text   string
}

func (o outcome) isTaken() bool { return o.status < http.StatusBadRequest }

func (o outcome) isInvalid() bool {
	return (o.status == http.StatusBadRequest || o.status == http.StatusUnprocessableEntity) &&
		!model.Mentions(o.text, "already", "exists", "unique", "taken", "duplicate", "stock", "insufficient", "available")
}

func (t *edgeTrial) send(values script.Values, isValid bool) (got outcome) {
	t.offer(values, func() {
		if answer := t.Answer(); answer != nil {
			got = outcome{answer.Status, answer.Text}
		}
		if isValid && t.Answer().IsSuccess() {
			t.Say("expect success")
		} else {
			t.Say("require status != 429")
			t.Say("expect status != 5xx")
		}
	})
	return got
}

func (t *edgeTrial) offer(values script.Values, judge func()) {
	t.sent++
	c := script.Call{Op: t.op, Item: t.item, With: values}
	if t.op.IsSafe() {
		c.With, c.Query = nil, values
		t.Look(c)
		judge()
		return
	}
	renew(t.Script, t.op)
	t.Offer(c, func(script.Fields) { judge() })
}

// sendIDs only reads, since an odd id may be taken for another's.
func (t *edgeTrial) sendIDs(known *script.Item) {
	if known == nil || len(known.Keys) == 0 {
		return
	}
	for _, id := range []string{hugeNumber, "-1", "0", `"not-an-id"`, `"é漢'"`} {
		odd := t.Unknown(known)
		odd.Keys = append(slices.Clone(odd.Keys[:len(odd.Keys)-1]), id)
		t.Look(script.Call{Op: t.op, Item: odd})
		t.Say("expect status != 5xx")
	}
}
