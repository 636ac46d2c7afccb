package probes

import (
	"cmp"
	"slices"
	"strings"
)

// probeListed is for what the probes cannot create: the item that is listed must be the one that is read.
func probeListed(s *script, op *operation) string {
	r := op.resource
	if r == nil || op != r.read || r.create != nil || r.list == nil || r.idField(op) == "" {
		return ""
	}
	s.send("expect", op, "")
	if s.inUse[r] == nil {
		return ""
	}
	s.say("expect body holds {%s: %s}", literal(r.idField(op)), s.inUse[r].id)
	s.judged = append(s.judged, r.list)
	return "The first of the listed " + r.name + " can be read by its id"
}

func probeUnknownID(s *script, op *operation) string {
	r := op.resource
	// A path that ends in a word, a date or a name may be worked out and not looked up.
	if r == nil || op != r.read || r.create == nil && r.list == nil && !op.documents("404") {
		return ""
	}
	if r.create != nil {
		s.create(r, "require", 0) // With nothing stored, a cheat has nothing to give.
	}
	s.inUse[r] = &item{resource: r, id: inURL(s.unissued(op, "unknown"))}
	s.request(op, "")
	s.say("require status != 401 or 429")
	s.say("expect status 404 or 410 or 400 or 403 or 422")
	s.say("expect body as documented")
	return op.Route() + " does not find an id that was never issued"
}

func probeCredential(s *script, op *operation) string {
	if r := op.resource; r == nil || op != cmp.Or(r.list, r.read) || !s.hasCredential || !op.isGuarded() {
		return ""
	}
	s.send("require", op, "")
	if slices.ContainsFunc(s.steps, func(line string) bool { return strings.HasPrefix(line, "cleanup") }) {
		return "" // Cleaning up would need the credential.
	}
	s.say("anonymous")
	s.request(op, "")
	s.say("expect status 4xx")
	return op.Route() + " refuses a request with no credential"
}
