package stubs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/stubs/body"
	"github.com/specreferee/referee/internal/code/stubs/words"
)

// judge gives the rule that a function breaks and how, or an empty message.
func (s *subject) judge() (check.Rule, string) {
	if s.Works && s.Ending == "" && len(s.above)+len(s.inside) == 0 || s.isDouble() || s.isDeclaration() {
		return check.Rule{}, ""
	}
	if s.saysSo() {
		return saysSo, fmt.Sprintf("The body ends in `%s`.", quote(s.Last))
	}
	admission := s.admission()
	switch {
	case admission != "" && s.doesNoWork():
		return confessed, fmt.Sprintf("A comment says %q, and the body %s.", admission, s.describe())
	case s.confesses():
		return confession, fmt.Sprintf("A comment says %q, although the body does some work.",
			words.Confession.Find(slices.Concat(s.inside, s.above)))
	case s.Works || s.isExcused():
	case s.promise == verifies && s.alwaysAgrees(),
		s.Passes && !s.Guards && (s.isQuestion() || words.Trust.In(s.name) || words.Gatekeeper.In(s.owner)):
		return alwaysYes, fmt.Sprintf("The body %s, so it accepts everything.", s.describe())
	case !s.Passes && s.breaksPromise():
		rule := noWork
		if s.isEmpty() {
			rule = emptyBody
		}
		return rule, fmt.Sprintf("The body %s, although the name promises work.", s.describe())
	}
	return check.Rule{}, ""
}

// saysSo reports whether the function always ends by saying that it is still to be written.
func (s *subject) saysSo() bool {
	ending := words.Split(s.Ending)
	fails := s.Works || s.gives(body.Failure)
	isBareRefusal := slices.Equal(ending, words.Words{"unsupported", "operation", "exception"})
	if !isBareRefusal { // The class is Java's only one for this, so only its message can give a reason.
		ending = words.Split(strings.ReplaceAll(s.Ending, "UnsupportedOperationException", "Exception"))
	}
	switch {
	case s.Ending == "":
		return false
	case fails && words.Marker.In(ending) && (len(ending) <= 2 || strings.Contains(s.Ending, "TODO") ||
		strings.Contains(s.Ending, "FIXME") || ending[0] == "todo"):
		return true
	case fails && isBareRefusal:
		return s.owes() || s.promise >= verifies && s.promise < makes && !s.overrides() && !s.isExtensible() && !s.hasReason() && len(s.name) > 1
	case !words.Unimplemented.In(ending) && (!s.isHandler() && !fails || !ending.Has("501")):
		return false
	case !fails && !s.isHandler() && s.promise <= idles, strings.TrimSpace(s.Ending) == "NotImplemented" && strings.HasPrefix(s.Name, "__"):
		return false
	case !fails && s.gives(body.Named) && !s.isHandler():
		return len(s.name) > 1 && !s.isExtensible()
	case words.Unfinished.In(ending) && !words.Extensible.In(ending), s.owes() && !s.isExtensible():
		return true
	}
	return !words.Reason.In(ending) && !words.Deliberate.In(ending) && !words.Extensible.In(ending) &&
		!s.hasReason() && !s.isExtensible() && !s.isConditional() && !s.isDeclined()
}

// owes reports whether a marker in the body, or one above that asks for the body, is left.
func (s *subject) owes() bool {
	return words.Marker.Opens(s.inside) || words.Marker.In(s.inside) && !words.Marker.In(s.name) ||
		words.Marker.In(s.above) && s.above.Has("implement")
}

// admission gives the words with which a comment admits that the body is not the real thing.
func (s *subject) admission() string {
	if s.Works {
		return ""
	}
	all := slices.Concat(s.inside, words.Words{""}, s.above)
	if phrase := words.Confession.Find(all); phrase != "" && !s.isLiveness() && (s.promise > idles || !s.says(words.Extensible)) {
		return phrase
	}
	hasTask := s.promise > idles && (s.promise != finds || s.Inputs > 0 || !s.namesAttribute()) ||
		s.promise == nothing && (s.Inputs > s.Unnamed || s.isHandler() || s.IsAsync)
	if s.owes() && (hasTask && !s.says(words.Deliberate) || all.Has("implement")) && !s.isConstructor() {
		return strings.ToUpper(words.Marker.Find(all))
	}
	isLabelled := s.promise != idles && (words.Invented.Opens(s.inside) || words.Unimplemented.Opens(s.inside))
	if !hasTask && !isLabelled || s.isExcused() {
		return ""
	}
	if hint := words.Hint.Find(s.inside); hint != "" && !words.Hint.In(s.name) {
		return hint
	}
	if words.Hint.Opens(s.above) && !words.Hint.In(s.name) || words.Unimplemented.In(s.above) {
		return words.Hint.Find(s.above)
	}
	return ""
}

// doesNoWork reports whether the body does no real work, whatever its name.
func (s *subject) doesNoWork() bool {
	if s.promise == verifies { // A look at the input's length or prefix verifies nothing.
		return !s.Works && (s.confesses() || !s.Guards && !s.Chooses && !s.gives(body.Derived))
	}
	isStated := s.confesses() || s.promise > idles && s.promise != makes
	return !s.Works && !s.Passes && !s.Chooses && !s.gives(body.Derived) && (isStated || !s.Result.HasInput && !s.Guards) &&
		(!s.gives(body.Part, body.Failure) || s.confesses())
}

// isExcused reports whether a body that does nothing has a reason to.
func (s *subject) isExcused() bool {
	return s.promise == idles || s.isIdiom() || s.isExtensible() || s.isConditional() || s.isLiveness() ||
		s.hasReason() || s.isExplainedAbove() || s.isOptionalStep() || s.isHook() || s.isConstantCallable() || s.rendersTemplate() ||
		s.name.First() == "fallback" || s.name.Last() == "fallback" || s.Logs && s.isMeantToLog()
}

func (s *subject) isMeantToLog() bool {
	isRecord := words.LoggedEvent.Has(s.name.Last()) && (s.promise != acts || s.IsValue) || s.name.First() == "audit"
	return words.Printing.In(s.owner) || isRecord && s.gives(body.Null) && !s.Sleeps
}

// hasReason trusts fewer words in documentation, which mostly describes the promised work.
func (s *subject) hasReason() bool {
	if s.promise >= verifies && s.promise < makes && s.Ending == "" && words.Postponed.In(s.inside) {
		return false
	}
	return s.says(words.Deliberate) || words.Reason.In(s.inside)
}

// isExplainedAbove reports whether the documentation calls the function a hook or an interface's due.
func (s *subject) isExplainedAbove() bool {
	isRequired := s.above.Has("always") || s.isGo() && s.above.Has("implements") && !s.isWorker()
	return s.Container == nil && words.Extensible.In(s.above) || isRequired && s.promise != acts && s.promise != verifies
}

func (s *subject) isEmpty() bool {
	return s.gives(body.Null) && !s.logsOrSleeps() && !s.Guards && !s.Responds
}

func (s *subject) alwaysAgrees() bool {
	if s.Chooses || s.Guards || s.Inputs == s.Unnamed && s.Owner != "" && (s.Inputs == 0 || !s.isWorker() &&
		!words.Gatekeeper.Has(s.owner.Last())) && (len(s.name) == 1 || s.Inputs == 0 && s.name[0] != "check" && s.isQuestion()) {
		return false
	}
	switch s.Result.Shape {
	case body.True, body.Input:
		return true
	case body.Null:
		return !s.isQuestion() || s.name[0] != "is" && s.name[0] != "has"
	case body.Record:
		return s.Result.Literals > 0 || !s.Result.HasInput || words.Success.In(words.Split(s.Result.Wording))
	case body.Named:
		return s.Inputs > 0 && s.reportsSuccess()
	case body.Scalar, body.Text:
		return s.Result.IsRandom || !s.isQuestion()
	}
	return s.gives(body.Blank) && words.Verifier.Opens(s.name) && !strings.Contains(strings.ToLower(s.Last), "false")
}

// describe says what the body does, to follow "The body".
func (s *subject) describe() string {
	var doings []string
	for doing, does := range map[string]bool{"checks its input": s.Guards, "logs": s.Logs, "sleeps": s.Sleeps} {
		if does {
			doings = append(doings, doing)
		}
	}
	slices.Sort(doings)
	switch {
	case s.Statements == 0:
		return "is empty"
	case s.Statements == 1 && !s.logsOrSleeps():
		return fmt.Sprintf("is `%s`", quote(s.Last))
	case s.Result.IsRandom:
		doings = append(doings, "returns a random value")
	case s.gives(body.Input):
		doings = append(doings, "returns its input unchanged")
	case !s.gives(body.Null):
		doings = append(doings, "returns a made-up result")
	case len(doings) == 0:
		return "does nothing"
	}
	return "only " + strings.Join(doings, " and ")
}

const maxQuoted = 70

// quote puts code on one short line.
func quote(code string) string {
	line := []rune(strings.Join(strings.Fields(code), " "))
	if len(line) > maxQuoted {
		line = append(line[:maxQuoted], '…')
	}
	return strings.TrimSuffix(string(line), ";")
}
