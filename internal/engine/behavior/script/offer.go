package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/model"
)

// offer sends once and mends nothing. A refusal stays in the clause.
const offer Verb = "offer"

// Offer sends values that the target may take or refuse, and has judge write what the answer must be.
// It gives the item that a creation made, which is cleaned up as any other, or nil.
func (s *Script) Offer(c Call, judge func(sent Fields)) *Item {
	switch c.judge = judge; {
	case c.Op == s.SignUp && s.HasUsers(): // It is judged before the sign-in takes its answer's place.
		return s.Create(offer, c)
	case !c.Op.Creates() || c.Op.Updates():
		s.send(offer, &request{Call: c})
		return nil
	}
	var sent Fields
	c.judge = func(record Fields) { sent = record }
	made := s.Create(offer, c) // Its cleanup is settled first, since the judge may end the clause.
	judge(sent)
	return made
}

// sendOnce gives nil if the request was refused.
func (s *Script) sendOnce(first *request) *request {
	first.label = cmp.Or(first.label, s.Label("offer"))
	r := s.compose(*first)
	s.write(r)()
	answer := s.Answer()
	r.doubtChosen()
	if s.guardAgain(r); r.judge != nil {
		r.judge(r.record)
	}
	if answer != nil && !answer.IsSuccess() {
		return nil
	}
	return r
}

// doubtChosen keeps an item from being known by an odd value, which need not come back. If it has no other fresh value, those that
// its schema lets it set must do, since a cleanup with nothing to look for could delete another's item.
func (r *request) doubtChosen() {
	isChosen := func(f Field) bool {
		return slices.ContainsFunc(Fields{f}.flat(), func(own Field) bool { return r.With[own.Name] != "" })
	}
	hasMark := slices.ContainsFunc(r.record, func(f Field) bool { return f.isFresh() && !f.MayVanish && !isChosen(f) })
	for i, f := range r.record {
		isServers := f.Schema.ReadOnly || model.RecordIn(r.Op.Body, f.Name) == nil
		r.record[i].MayVanish = f.MayVanish || isChosen(f) && (hasMark || isServers)
	}
}

// Tries sends a call that the probe can do without, and reports whether it was taken. If not, it is no part of the clause.
func (s *Script) Tries(c Call) bool {
	return !c.Op.IsExcluded && s.isWritable(c.Op) && s.send(attempt, &request{Call: c}) != nil
}

// Holds reports whether an expectation would hold now, and adds no step. While the clause is only planned, all do.
func (s *Script) Holds(expectation string) bool {
	if s.Answer() == nil {
		return true
	}
	_, holds := s.stage.Try("require " + expectation)
	return holds
}

// FileFor makes a binary file of a sort that an upload takes, and gives its name.
func (s *Script) FileFor(op *model.Operation, field string) string {
	label, extension := s.Label("upload"), cmp.Or(extensionFor(op, field), ".bin")
	s.Say(`binary %s%s "{{random.%s}}"`, label, extension, label)
	return label + extension
}

// extensionFor tells an upload of a picture or a PDF. It is empty for any other.
func extensionFor(op *model.Operation, field string) string {
	said := op.MediaType + " " + op.Get("requestBody", "content", op.MediaType, "encoding", field, "contentType").Text()
	switch {
	case strings.Contains(said, "application/pdf"):
		return ".pdf"
	case strings.Contains(said, "image/png"), strings.Contains(said, "image/*"), !strings.Contains(said, "image/") &&
		model.Suggests(field+" "+op.Path, "image", "photo", "picture", "avatar", "logo", "thumbnail"):
		return ".png"
	}
	return ""
}

// TakesFile reports whether an operation's whole body is a file of a sort that can be made.
func TakesFile(op *model.Operation) bool {
	return (op.Body == nil || op.Body.Type != "object") &&
		slices.Contains([]string{"application/octet-stream", "application/pdf", "image/png", "image/*"}, op.MediaType)
}
