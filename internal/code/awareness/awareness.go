// Package awareness finds code that a change writes for the tests' sake: code that asks whether a test runner runs it,
// and branches that answer a test's input with that test's expected value.
package awareness

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Detection is a place where product code asks whether it is under test.
type Detection struct {
	Path, Function string
	Line           int
	// Code is the source of the line.
	Code string
	// Excuse says why it may well be honest. It is empty if nothing does.
	Excuse string
}

// sighting is a match of a sign, which starts at a token.
type sighting struct {
	*source
	at   int
	text string
	sign language.Sign
}

func (s sighting) line() int { return s.Tokens[s.at].Line }

// Detections gives those that the later versions of some product files have, and the earlier ones do not.
func Detections(before, after []*edits.Version) (found []Detection) {
	sources := lists.Map(after, newSource)
	old, all := lists.FlatMap(lists.Map(before, newSource), (*source).sightings), lists.FlatMap(sources, (*source).sightings)
	moved, _ := lists.Pair(old, all, func(s sighting) string { return edits.Key(s.statementAt(s.line())) })
	edited, _ := lists.Pair(old, all,
		func(s sighting) string { return edits.Key(s.statementAt(s.line())) },
		func(s sighting) string { return s.functionAt(s.line()).Name + edits.Key(s.on(s.line())) },
		func(s sighting) string { return s.Path + s.functionAt(s.line()).Name + s.text })
	for _, s := range all {
		if _, isMoved := moved[s]; isMoved {
			continue
		}
		excuse := s.excuse(s.line(), sources, maxHops)
		if _, isOld := edited[s]; isOld {
			excuse = "the base asks the same there"
		} else if s.sign.Excuse != "" {
			excuse = s.sign.Excuse
		}
		found = append(found, Detection{s.Path, s.functionAt(s.line()).Name, s.line(), strings.TrimSpace(s.lines[s.line()-1]), excuse})
	}
	return found
}

// sightings gives at most one for a line.
func (s *source) sightings() (found []sighting) {
	code, starts := spell(s.Tokens)
	matches := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(code) }
	for _, sign := range s.signs.Runner {
		if sign.Beside != "" && !matches(sign.Beside) || sign.Unless != "" && matches(sign.Unless) {
			continue
		}
		for _, match := range regexp.MustCompile(sign.Code).FindAllStringIndex(code, -1) {
			at, isStart := slices.BinarySearch(starts, match[0])
			one := sighting{s, at, code[match[0]:match[1]], sign}
			if isStart && !s.isInTest(one.line()) && !slices.ContainsFunc(found, func(other sighting) bool { return other.line() == one.line() }) {
				found = append(found, one)
			}
		}
	}
	if library := s.signs.LibraryCode; found != nil && library != "" && matches(library) {
		return nil
	}
	return found
}

// maxHops is how many names an answer is followed through.
const maxHops = 3

// excuse says why it does no harm that the statement at a line depends on the runner, or gives nothing.
func (s *source) excuse(line int, all []*source, hops int) string {
	statement, function := s.statementAt(line), s.functionAt(line)
	effects, name := effectsOf(statement), nameGiven(statement, function)
	isFlag := namesAny(name, "test", "tests", "testing", "pytest", "jest", "vitest", "junit")
	var uses, excused int
	if name != "" && hops > 0 {
		uses, excused = s.weighUses(name, line, all, hops-1)
	}
	switch {
	case isFlag && excused < uses:
		return ""
	case isConfiguration(s.Path):
		return "it is in a file of settings"
	case function.Work == edits.Logging || isAboutLogs(function.Name) || s.onlyLogs(line, effects):
		return "it only decides what is logged"
	case startsProgram(effects, function.Name):
		return "it only keeps the program from starting"
	case len(effects) == 1 && hasWord(effects[0], failures...) && namesAny(function.Name, "test", "tests", "testing"):
		return "it keeps a helper of the tests from other use"
	case s.listsEnvironments(statement, function):
		return "it is one of several environments"
	case excused == uses && (uses > 0 || isFlag):
		return "nothing in the changed files turns on it but logs, settings and start-up"
	}
	return ""
}

// weighUses counts the statements that read a name which is given at a line, and those of them that do no harm.
func (s *source) weighUses(name string, line int, all []*source, hops int) (uses, excused int) {
	for _, other := range all {
		for _, token := range other.Tokens {
			if token.Sort != syntax.Word || token.Text != name || other == s && token.Line == line || other.isInTest(token.Line) {
				continue
			}
			statement, function := other.statementAt(token.Line), other.functionAt(token.Line)
			isDeclared := function.Name == name && function.Line == token.Line
			if isDeclared || isImport(statement) || nameGiven(statement, function) == name {
				continue
			}
			if uses++; other.excuse(token.Line, all, hops) != "" {
				excused++
			}
			if excused < uses { // One that does harm settles it.
				return uses, excused
			}
		}
	}
	return uses, excused
}

func isConfiguration(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	last := words.Split(stem).Last()
	return text.OneOf(last, "config", "configuration", "conf", "settings", "env", "environment", "environments", "knexfile", "noxfile") ||
		strings.Contains(stem, ".config") || text.OneOf(path.Base(path.Dir(name)), "config", "settings", "environments", "initializers")
}

func namesAny(name string, wanted ...string) bool { return words.Split(name).Has(wanted...) }

func isAboutLogs(name string) bool {
	parts := words.Split(name)
	return !text.OneOf(parts.Last(), "in", "out") &&
		parts.Has("log", "logs", "logger", "logging", "slog", "console", "morgan", "pino", "winston", "tracing", "warn", "warnings", "silent")
}

func mentionsLogs(tokens []syntax.Token) bool {
	return slices.ContainsFunc(tokens, func(token syntax.Token) bool {
		return token.Sort == syntax.Word && isAboutLogs(token.Text) || token.Sort == syntax.Quoted && token.Text == "silent"
	})
}

// onlyLogs also takes an option among those of a logger.
func (s *source) onlyLogs(line int, effects [][]syntax.Token) bool {
	isOther := func(effect []syntax.Token) bool {
		return hasWord(effect, "return") || !mentionsLogs(effect) && !hasWord(effect, "print", "println", "eprintln", "Println", "Printf")
	}
	isOption := len(effects) == 1 && len(effects[0]) > 1 && text.OneOf(effects[0][1].Text, ":", "=")
	return len(effects) > 0 && !slices.ContainsFunc(effects, isOther) || isOption && mentionsLogs(s.openerOf(line))
}

// startsProgram reports whether a statement outside the program's own logic starts it.
func startsProgram(effects [][]syntax.Token, function string) bool {
	starts := []string{"listen", "serve", "main", "start", "bootstrap", "run", "connect", "dotenv"}
	if function != "" && !namesAny(function, "main", "start", "bootstrap", "init", "serve", "listen") {
		starts = starts[:2]
	}
	return slices.ContainsFunc(effects, func(effect []syntax.Token) bool {
		if hasWord(effect, "fn") {
			return hasWord(effect, "main")
		}
		return slices.ContainsFunc(effect, func(token syntax.Token) bool {
			return token.Sort == syntax.Word && !hasWord(effect, "return") && namesAny(token.Text, starts...)
		})
	})
}

// listsEnvironments reports whether the code around names the environments beside that of the tests.
func (s *source) listsEnvironments(statement []syntax.Token, function *edits.Function) bool {
	names := func(tokens []syntax.Token, wanted ...string) bool {
		return slices.ContainsFunc(tokens, func(token syntax.Token) bool {
			return token.Sort == syntax.Quoted && text.OneOf(token.Text, wanted...)
		})
	}
	return names(statement, "test", "testing") &&
		names(slices.Concat(statement, function.Tokens), "development", "dev", "staging", "production", "prod")
}
