package parity

import (
	"slices"
	"strings"
)

// pattern is a path in segments, in one form for all frameworks.
type pattern []string

const (
	anySegment = "{}"
	anyRest    = "*"
)

// routePatterns reads a route's path. An optional parameter gives it two forms.
func routePatterns(path string) []pattern {
	var whole pattern
	var forms []pattern
	for segment := range strings.SplitSeq(strings.ReplaceAll(path, "{/", "/?{"), "/") {
		switch {
		case segment == "" || segment == "{$}":
		case containsAny(segment, "...", "<path:", ":path}", ":.*", "(.*)") || strings.HasPrefix(strings.TrimPrefix(segment, "{"), "*") ||
			segment[0] == ':' && strings.HasSuffix(segment, "*"):
			return append(forms, append(whole, anyRest))
		case strings.ContainsAny(segment, ":{<[*"+gap) && !isCustomMethod(segment):
			if segment[0] == '?' || strings.HasSuffix(segment, "?") {
				forms = append(forms, slices.Clone(whole))
			}
			whole = append(whole, anySegment)
		default:
			whole = append(whole, segment)
		}
	}
	return append(forms, whole)
}

// isCustomMethod tells a segment such as orders:cancel, whose colon starts no parameter.
func isCustomMethod(segment string) bool {
	before, _, found := strings.Cut(segment, ":")
	return found && before != "" && !strings.ContainsAny(segment, "{<[*"+gap) && !strings.ContainsAny(before[len(before)-1:], "-.@")
}

func (p pattern) String() string { return "/" + strings.Join(p, "/") }

func isLiteral(segment string) bool { return segment != anySegment && segment != anyRest }

func (p pattern) isSubtree() bool { return len(p) > 0 && p[len(p)-1] == anyRest }

func (p pattern) literals() (count int) {
	for _, segment := range p {
		if isLiteral(segment) {
			count++
		}
	}
	return count
}

func (p pattern) lastLiteral() string {
	for _, segment := range slices.Backward(p) {
		if isLiteral(segment) {
			return segment
		}
	}
	return ""
}

// takes reports whether a request's path fits the pattern. Loosely, a part
// of it that is known only at run time may also be any word.
func (p pattern) takes(path pattern, loosely bool) bool {
	for i, segment := range p {
		switch {
		case segment == anyRest:
			return true
		case i == len(path):
			return false
		case segment != anySegment && segment != path[i] && (!loosely || path[i] != anySegment):
			return false
		}
	}
	return len(p) == len(path)
}

// sharesWord reports whether two patterns have a literal segment in common.
func (p pattern) sharesWord(other pattern) bool {
	return slices.ContainsFunc(p, func(segment string) bool { return isLiteral(segment) && slices.Contains(other, segment) })
}
