package routing

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
)

// Pattern is a path in segments, in one form for all frameworks.
type Pattern []string

// The segments that are no words.
const (
	AnySegment = "{}"
	anyRest    = "*"
)

// Patterns reads a route's path. An optional parameter gives it two forms.
func Patterns(path string) []Pattern {
	var whole Pattern
	var forms []Pattern
	for segment := range strings.SplitSeq(strings.ReplaceAll(path, "{/", "/?{"), "/") {
		switch {
		case segment == "" || segment == "{$}":
		case text.ContainsAny(segment, "...", "<path:", ":path}", ":.*", "(.*)") || strings.HasPrefix(strings.TrimPrefix(segment, "{"), "*") ||
			segment[0] == ':' && strings.HasSuffix(segment, "*"):
			return append(forms, append(whole, anyRest))
		case strings.ContainsAny(segment, ":{<[*"+evaluate.Gap) && !isCustomMethod(segment):
			if segment[0] == '?' || strings.HasSuffix(segment, "?") {
				forms = append(forms, slices.Clone(whole))
			}
			whole = append(whole, AnySegment)
		default:
			whole = append(whole, segment)
		}
	}
	return append(forms, whole)
}

// isCustomMethod tells a segment such as orders:cancel, whose colon starts no parameter.
func isCustomMethod(segment string) bool {
	before, _, found := strings.Cut(segment, ":")
	return found && before != "" && !strings.ContainsAny(segment, "{<[*"+evaluate.Gap) && !strings.ContainsAny(before[len(before)-1:], "-.@")
}

func (p Pattern) String() string { return "/" + strings.Join(p, "/") }

func isLiteral(segment string) bool { return segment != AnySegment && segment != anyRest }

// IsSubtree reports whether the pattern takes whatever follows it.
func (p Pattern) IsSubtree() bool { return len(p) > 0 && p[len(p)-1] == anyRest }

// Literals counts the segments that are words.
func (p Pattern) Literals() int { return lists.Count(p, isLiteral) }

// LastLiteral gives the last segment that is a word, or "".
func (p Pattern) LastLiteral() string {
	for _, segment := range slices.Backward(p) {
		if isLiteral(segment) {
			return segment
		}
	}
	return ""
}

// takes reports whether a request's path fits the pattern. Loosely, a part
// of it that is known only at run time may also be any word.
func (p Pattern) takes(path Pattern, loosely bool) bool {
	for i, segment := range p {
		switch {
		case segment == anyRest:
			return true
		case i == len(path):
			return false
		case segment != AnySegment && segment != path[i] && (!loosely || path[i] != AnySegment):
			return false
		}
	}
	return len(p) == len(path)
}

// mayEnd reports whether a path may be the pattern below some prefix.
func (p Pattern) mayEnd(path Pattern) bool {
	for skip := range len(path) + 1 {
		if p.takes(path[skip:], false) {
			return true
		}
	}
	return false
}

// sharesWord reports whether two patterns have a literal segment in common.
func (p Pattern) sharesWord(other Pattern) bool {
	return slices.ContainsFunc(p, func(segment string) bool { return isLiteral(segment) && slices.Contains(other, segment) })
}

// optionalForms gives each path that the last segments can be left off from.
func optionalForms(segments []string, isOptional func(index int) bool) (paths []string) {
	end := len(segments)
	for ; end > 0 && isOptional(end-1); end-- {
		paths = append(paths, strings.Join(segments[:end], "/"))
	}
	return append(paths, strings.Join(segments[:end], "/"))
}
