package trace

import (
	"slices"
	"strings"
	"unicode"
)

// words gives a text in the form in which 001-order-api and 001_Order_API are one name.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// letters gives prose without its case, spaces and punctuation.
func letters(text string) string { return strings.Join(words(text), "") }

// namer tells apart the rows that share an id, by one kind of name.
type namer struct {
	byID  map[string][]*row
	names *name
}

// name is a node in a tree of the names' words. It holds, by id, the rows whose name ends here.
type name struct {
	next map[string]*name
	rows map[string][]*row
}

func newNamer(byID map[string][]*row, namesOf func(*row) []string) *namer {
	newName := func() *name { return &name{map[string]*name{}, map[string][]*row{}} }
	n := &namer{byID, newName()}
	for key, rows := range byID {
		if len(rows) == 1 {
			continue
		}
		for _, r := range rows {
			for _, written := range namesOf(r) {
				at := n.names
				for _, word := range words(written) {
					if at.next[word] == nil {
						at.next[word] = newName()
					}
					at = at.next[word]
				}
				at.rows[key] = append(at.rows[key], r)
			}
		}
	}
	return n
}

// passage is a text around mentions of ids. It is read when one of them first needs it, and only once.
type passage struct {
	namer *namer
	read  func() string
	// places holds, for each word at which names start, those names from the shortest to the longest.
	places [][]mention
	named  map[string][]*row
}

// mention is a name in a passage, up to the word at end.
type mention struct {
	*name
	end int
}

func (n *namer) passage(text string) *passage {
	return &passage{namer: n, read: func() string { return text }}
}

// meant gives the row that a mention of an id is of, or nil. Where several sources have
// the id, the first of the passages around it that has one of their names must have no other's.
func (n *namer) meant(key string, around ...*passage) *row {
	if rows := n.byID[key]; len(rows) == 1 {
		return rows[0]
	}
	for _, p := range around {
		if found := p.rowsNamed(key); len(found) == 1 {
			return found[0]
		} else if len(found) > 1 {
			break
		}
	}
	return nil
}

// rowsNamed gives the rows of an id that have a name in the passage, though no more than two. "orders" is not named by "orders admin".
func (p *passage) rowsNamed(key string) []*row {
	if p.named == nil {
		p.named = map[string][]*row{}
		p.findNames()
	}
	found, isKnown := p.named[key]
	if isKnown {
		return found
	}
	covered := -1
	for _, mentions := range p.places {
		for _, m := range slices.Backward(mentions) {
			if m.end <= covered || m.rows[key] == nil {
				continue
			}
			covered = m.end
			if found = slices.Compact(append(found, m.rows[key]...)); len(found) > 1 {
				p.named[key] = found[:2]
				return found[:2]
			}
		}
	}
	p.named[key] = found
	return found
}

func (p *passage) findNames() {
	all := words(p.read())
	for start := range all {
		var mentions []mention
		for at, end := p.namer.names, start; end < len(all) && at.next[all[end]] != nil; end++ {
			if at = at.next[all[end]]; len(at.rows) > 0 {
				mentions = append(mentions, mention{at, end})
			}
		}
		if mentions != nil {
			p.places = append(p.places, mentions)
		}
	}
}
