package norms

import (
	"slices"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
)

var (
	quotation = lazy.Regexp("[\"“`]([^\"”`]+)[\"”`]")
	mailbox   = lazy.Regexp(`[\w.+-]+@[\w.-]*\w`)
	clockSpan = lazy.Regexp(`(\d\d:\d\d) ?(?:to|-|–|until|and) ?(\d\d:\d\d)`)
)

// spanning gives the thing with a span of time that a sentence is about, or the API's only one.
func (r *reader) spanning(s *sentence) *Thing {
	hasSpan := func(t *Thing) bool { start, _ := t.Span(); return start != nil }
	if own := lists.Filter(s.things, hasSpan); len(own) > 0 {
		return own[0]
	}
	if all := lists.Filter(r.Things, hasSpan); len(all) == 1 && (len(s.objects()) == 0 || slices.Contains(all[0].Holders(), s.objects()[0])) {
		return all[0]
	}
	return nil
}

func (r *reader) readOverlap(s *sentence) {
	t := r.spanning(s)
	if t == nil {
		return
	}
	given, when := clockSpan().FindStringSubmatch(s.statement.Given), clockSpan().FindStringSubmatch(s.statement.When)
	undoings := lists.Filter(t.Deeds, func(deed Deed) bool {
		return deed == Delete && s.has(deletions) || nameOf(string(deed)).has("cancel|reject|decline|withdraw") && s.has(string(deed))
	})
	switch {
	case given != nil && when != nil && when[1] < given[2] && given[1] < when[2] && s.refuses():
		r.add(s, Rule{Kind: Overlap, Thing: t})
	case given != nil && when != nil && when[1] == given[2] && !s.refuses():
		r.add(s, Rule{Kind: Adjacent, Thing: t})
	case s.has("back to back|adjacent|exactly when|abut|half open") ||
		s.has("touch") && s.has("end|start|overlap|slot|span|interval|"+t.Name()):
		if !s.rejects() && !s.has("buffer|gap|not allowed|not permitted") {
			r.add(s, Rule{Kind: Adjacent, Thing: t})
		} else if s.has("overlap") && s.has("allow|permit|accept|fine") {
			r.add(s, Rule{Kind: Overlap, Thing: t})
		}
	case len(undoings) > 0 && (s.has("free|release|available|reopen|no longer|not block|not count|ignore") ||
		s.then.has(successes) && s.when.has("same")):
		r.add(s, Rule{Kind: Frees, Thing: t, Deeds: undoings})
	case s.has("overlap|double book|clash|collide|intersect|same time|already book|already reserve") && !s.has("itself|its own|warn") &&
		(s.refuses() || s.has("non overlap")):
		r.add(s, Rule{Kind: Overlap, Thing: t})
	}
}

func (r *reader) readTimes(s *sentence) {
	if s.then != nil && !s.refuses() {
		return
	}
	if t := r.spanning(s); t != nil {
		start, end := t.Span()
		isBoth := (start.placeIn(s.words) >= 0 || s.has("start|begin")) && (end.placeIn(s.words) >= 0 || s.has("end"))
		if isBoth && s.has("after|before|later than|earlier than|precede") &&
			(s.refuses() || s.has("must|shall")) && !s.has("overlap|another|cancel") {
			r.add(s, Rule{Kind: Ordered, Thing: t})
		}
	}
	at := s.index("in the past|past date|in the future|future date")
	if at < 0 || s.has("cancel|list|show|overdue|filter|days in|months in|"+deletions) ||
		s.part(at, at+3).has("past") != s.refuses() && !s.has("must start|must be in") ||
		s.part(at-3, at).has("not") && s.part(at, at+3).has("future") && !s.rejects() {
		return
	}
	isTime := func(f *Field) bool { return f.Type == Time && f.IsInput }
	fields := r.fieldsOf(s, s.part(0, at+5), isTime)
	if len(fields) == 0 && len(s.objects()) > 0 {
		fields = lists.Filter(s.objects()[0].Fields, isTime)
	}
	if len(fields) == 0 {
		return
	}
	if start, _ := fields[0].Thing.Span(); len(fields) == 1 || slices.Contains(fields, start) {
		if len(fields) > 1 {
			fields[0] = start
		}
		r.add(s, Rule{Kind: Future, Thing: fields[0].Thing, Field: fields[0]})
	}
}
