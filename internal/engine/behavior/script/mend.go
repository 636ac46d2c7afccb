package script

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strconv"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/api"
	"github.com/specreferee/referee/internal/engine/behavior/model"
)

// maxTries bounds how often one call is sent.
const maxTries = 12

var dataRefusals = []int{http.StatusBadRequest, http.StatusConflict, http.StatusUnprocessableEntity}

// trouble is what has gone wrong with an operation in this run.
type trouble struct {
	// isStuck says that no mending helped, so none is tried again.
	isStuck bool
	// crash is the lesson under which it answered 5xx to a clause that only prepared. The next clause that judges it sends that again.
	crash      *model.Lesson
	hasCrashed bool
}

// mending is the search for a form of a call that the target takes.
type mending struct {
	*Script
	*trouble
	verb   Verb
	before model.Lesson
	// fixes counts those tried for each field, and prepared holds the actions that have gone first.
	fixes     map[string]int
	prepared  []*model.Operation
	isChanged bool
}

// send writes a request that should succeed. One that is refused is taken back, mended and sent again.
// It gives the last try, or nil if the verb is attempt and none was taken.
func (s *Script) send(verb Verb, first *request) *request {
	if verb == offer {
		return s.sendOnce(first)
	}
	op := first.Op
	s.troubles[op] = cmp.Or(s.troubles[op], &trouble{})
	m := &mending{Script: s, trouble: s.troubles[op], verb: verb, fixes: map[string]int{}}
	if verb == Expect && m.crash != nil && s.stage != nil {
		defer func(learnt model.Lesson) { op.Lesson = learnt }(op.Lesson)
		op.Lesson, m.crash = *m.crash, nil
	}
	m.before = op.Lesson
	if first.label == "" && op.MediaType != "" {
		first.label = s.Label("new")
	}
	for try := 1; ; try++ {
		fresh := *first
		if try > 1 {
			fresh.label += "_try" + strconv.Itoa(try)
		}
		r := s.compose(fresh)
		after := s.write(r)
		answer := s.Answer()
		if answer == nil || answer.IsSuccess() {
			op.Seen = cmp.Or(answer, op.Seen)
			return m.keep(r, after)
		}
		next := m.next(r, answer, try)
		if next == nil && verb != attempt {
			return m.keep(r, after)
		}
		s.stage.Retract()
		if after(); next == nil {
			return nil
		}
		next()
	}
}

func (m *mending) keep(r *request, after func()) *request {
	after()
	m.guardAgain(r)
	if m.verb == attempt {
		m.Say("require success")
	} else if m.verb != look {
		m.conclude(m.verb, r)
	}
	return r
}

// next gives what to do before another try, or nil if there is to be none. What did not help is forgotten.
func (m *mending) next(r *request, answer *api.Answer, try int) func() {
	op, isCrash := r.Op, answer.Status >= http.StatusInternalServerError
	if m.isForGiven(r, answer) && try < maxTries && m.fixes != nil {
		op.Lesson.NeedsGiven = true
		return func() {}
	}
	isNewCrash := isCrash && m.verb == Expect && !m.hasCrashed // One clause fails for it, and later ones try to get past it.
	m.hasCrashed = m.hasCrashed || isNewCrash
	if m.verb == look || isNewCrash || m.fixes == nil {
		m.forget(op, answer)
		return nil
	}
	if try < maxTries {
		if next := m.remedy(r, answer); next != nil {
			return next
		}
	}
	m.forget(op, answer)
	if m.isStuck, m.fixes = op.Seen == nil && m.isChanged || m.isStuck, nil; m.isChanged && m.verb != attempt {
		return func() {} // The refusal of the first form says most.
	}
	return nil
}

func (m *mending) forget(op *model.Operation, answer *api.Answer) {
	needsGiven := op.Lesson.NeedsGiven && !answer.IsDenial() && (answer.Status != http.StatusNotFound || m.verb == look)
	op.Lesson = m.before
	op.Lesson.NeedsGiven = needsGiven || m.before.NeedsGiven
}

// isForGiven reports whether an ordinary user was refused what the given credential may be allowed.
func (m *mending) isForGiven(r *request, answer *api.Answer) bool {
	isHidden := answer.Status == http.StatusNotFound && slices.ContainsFunc(r.items, func(it *Item) bool { return it.Maker == m.Given })
	return (answer.IsDenial() || isHidden) && m.Given != nil && r.user != m.Given && !r.Op.Lesson.NeedsGiven &&
		(m.chosen == nil || r.Op == m.SignUp) && !changesCaller(r.Op) && r.Op != m.SignIn && !r.Op.IsSignOut()
}

func (m *mending) remedy(r *request, answer *api.Answer) func() {
	op, isCrash := r.Op, answer.Status >= http.StatusInternalServerError
	isRefusal := slices.Contains(dataRefusals, answer.Status) || answer.Status == http.StatusNotFound
	if !isRefusal && (!isCrash || op.Seen != nil) {
		return nil
	}
	if isCrash && m.crash == nil && !m.hasCrashed {
		m.crash = new(op.Lesson)
	}
	said, mayChange := readRefusal(answer), !m.isStuck && r.Record == nil && r.Body == ""
	if mayChange && m.fixNamed(r, said) {
		m.isChanged = true
		return func() {}
	}
	if move, isFound := m.moveFirst(r, said); isFound {
		m.prepared = append(m.prepared, move.Op)
		return func() { m.send(attempt, &request{Call: move}) }
	}
	if first := m.preparation(r, answer.Status, said); first != nil {
		m.prepared = append(m.prepared, first)
		return func() { m.send(attempt, &request{Call: Call{Op: first}}) }
	}
	if mayChange && (m.addNeed(r, said) || m.spare(r) || m.fixUnnamed(r)) {
		m.isChanged = true
		return func() {}
	}
	return nil
}

// isWritable reports whether an operation can be sent without ending the clause.
func (s *Script) isWritable(op *model.Operation) bool {
	return s.Would(func(trial *Script) bool {
		trial.Require(Call{Op: op})
		return trial.ending == ""
	})
}

// addNeed has an item made first of a resource that a refusal speaks of, as in "the cart is empty".
func (m *mending) addNeed(r *request, said refusal) bool {
	needed := lists.Find(m.Resources, func(other *model.Resource) bool {
		_, isInUse := m.inUse[other]
		if isInUse || other == r.Op.Resource || other == m.Accounts || !m.CanMake(other) || other.Create.IsExcluded {
			return false
		}
		folder := text.Fold(path.Base(path.Dir(other.Create.Path)))
		isNamed := len(other.Create.Slots) == 0 && said.words.Have(folder) ||
			said.words.Have(text.Fold(other.Singular), text.Fold(other.Name)) && other.Create.Subject == r.Op.Subject
		return isNamed && !slices.Contains(r.Op.Lesson.Needs, other) && m.isWritable(other.Create)
	})
	if needed == nil || r.Op.IsSafe() || r.Op == m.SignUp || r.Op == m.SignIn || len(r.Op.Lesson.Needs) > 0 {
		return false
	}
	r.Op.Lesson.Needs = []*model.Resource{needed}
	return true
}

// spare leaves out more of what is optional.
func (m *mending) spare(r *request) bool {
	hasOptional := slices.ContainsFunc(r.record.flat(), func(f Field) bool { return !f.Required && !f.isFree && r.With[f.Name] == "" })
	if !hasOptional || r.Op.Lesson.Thrift == model.OnlyRequired {
		return false
	}
	r.Op.Lesson.Thrift++
	return true
}
