package acceptance

import (
	"slices"
	"strings"
)

// index finds the ids of criteria and the names of specs in text.
type index struct {
	// entries also holds, empty, every start of a key.
	entries map[string]*entry
	// knowsNames says that a spec that is not here cannot be a chosen one.
	knowsNames bool
}

// entry is what a key stands for.
type entry struct {
	spec *sheet
	// chosen holds the criteria being judged, and uses counts those of other specs too.
	chosen []*criterion
	uses   int
	// spaced says that the id is written with spaces.
	spaced bool
}

func newIndex(chosen, others []*sheet) *index {
	x := &index{entries: map[string]*entry{}, knowsNames: len(chosen[0].names) > 0}
	for i, s := range slices.Concat(chosen, others) {
		for _, name := range s.names {
			if e := x.add(keyOf(name)); e.spec == nil {
				e.spec = s
			}
		}
		for _, c := range s.byKey {
			e := x.add(c.key)
			e.uses, e.spaced = e.uses+1, e.spaced || strings.Contains(c.id, " ")
			if i < len(chosen) {
				e.chosen = append(e.chosen, c)
			}
		}
	}
	return x
}

func (x *index) add(key string) *entry {
	for end := range len(key) + 1 {
		if x.entries[key[:end]] == nil {
			x.entries[key[:end]] = &entry{}
		}
	}
	return x.entries[key]
}

// hit is an id or a spec's name in a line. A spec that is not here has an empty sheet.
type hit struct {
	*entry
	token
}

// find gives the hits of a line in order, each the longest that starts at its place.
func (x *index) find(line string) []hit {
	var hits []hit
	tokens := tokenize(line)
	follows := -1
	for i := 0; i < len(tokens); i++ {
		found, last := x.longest(line, tokens, i)
		if at := tokens[i].start; found == nil && x.knowsNames && strings.HasPrefix(line[at:], "SPEC-") {
			if span := specCode().FindStringIndex(line[at:]); span != nil && span[0] == 0 {
				for found, last = (&entry{spec: &sheet{}}), i; tokens[last].end < at+span[1]; {
					last++
				}
			}
		}
		if found != nil && (i == follows || startsID(line, tokens, i)) {
			hits = append(hits, hit{found, token{tokens[i].start, tokens[last].end}})
			i, follows = last, last+1
		}
	}
	return hits
}

func (x *index) longest(line string, tokens []token, first int) (found *entry, last int) {
	key, needsSpaces := "", false
	for i := first; i < len(tokens); i++ {
		if i > first {
			switch gap(line, tokens, i) {
			case "", "-", "_", ".":
			case " ", "\u00a0":
				needsSpaces = needsSpaces || line[tokens[first].start:tokens[i-1].end] != "AC"
			default:
				return found, last
			}
		}
		key += keyPart(line, tokens, i, i == first)
		e := x.entries[key]
		if e == nil {
			break
		}
		if (e.uses > 0 || e.spec != nil) && (e.spaced || !needsSpaces) && endsID(line, tokens, i) {
			found, last = e, i
		}
	}
	return found, last
}

// gap gives what stands between a token and the one before.
func gap(line string, tokens []token, i int) string { return line[tokens[i-1].end:tokens[i].start] }

// startsID reports whether a token is not the tail of a longer id or word, as in UT-C1 or UploadToS3.
func startsID(line string, tokens []token, i int) bool {
	if i == 0 {
		return true
	}
	before := line[tokens[i-1].start:tokens[i-1].end]
	switch gap(line, tokens, i) {
	case "":
		return strings.EqualFold(before, "test") || tokens[i].end-tokens[i].start > 1 && isLower(before[len(before)-1])
	case "-":
		return !isUpper(before[len(before)-1])
	}
	return true
}

// endsID reports whether no id goes on after a token, as in AC-1b, AC-1.2 or AC-CTX-OVER.
func endsID(line string, tokens []token, i int) bool {
	if i+1 == len(tokens) {
		return true
	}
	next := line[tokens[i+1].start:tokens[i+1].end]
	afterNumber := isDigit(line[tokens[i].start])
	switch gap(line, tokens, i+1) {
	case "":
		return len(next) > 1 && isUpper(next[0])
	case ".":
		return !isDigit(next[0]) && len(next) > 1
	case "-":
		return !isDigit(next[0]) && (afterNumber || isLower(next[len(next)-1]))
	case "_":
		const statusDigits = 3 // As in test_ac_01_404_when_missing.
		return !isDigit(next[0]) || afterNumber && len(next) == statusDigits && next[0] != '0'
	}
	return true
}
