package probes

import (
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/script"
)

// probeListed is for what the probes cannot create: the item that is listed must be the one that is read.
func probeListed(s *script.Script, op *model.Operation) string {
	r := op.Resource
	if r == nil || op != r.Read || op.Subject != r || s.CanMake(r) || r.List == nil || s.IDField(r, op) == "" ||
		op.Response != nil && op.Response.Type == "array" {
		return ""
	}
	first := s.ItemOf(r)
	s.Expect(script.Call{Op: op, Item: first})
	id := s.IDField(r, op)
	if id == "" || len(first.Keys) == 0 {
		return ""
	}
	s.Say("expect body holds {%s: %s}", script.Literal(id), first.Keys[0])
	s.Judges(r.List)
	return "The first of the listed " + r.Name + " can be read by its id"
}

func probeUnknownID(s *script.Script, op *model.Operation) string {
	r := op.Resource
	// A path that ends in a word, a date or a name may be worked out and not looked up.
	if r == nil || op != r.Read || op.Subject != r || !s.CanMake(r) && r.List == nil || op.Response != nil && op.Response.Type == "array" {
		return ""
	}
	known := s.ItemOf(r)
	s.Read(known) // A route that finds nothing at all must not pass.
	s.Request(script.Call{Op: op, Item: s.Unknown(known)})
	s.Say("require status != 401 or 429")
	s.Say("expect status 404 or 410 or 400 or 403 or 422")
	s.Say("expect body as documented")
	return op.Route() + " does not find an id that was never issued"
}
