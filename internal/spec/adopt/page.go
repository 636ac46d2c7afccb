package adopt

import (
	"slices"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
)

// line is a line of a page, with the lines that continue it. A page is read by lines, since half of its routes stand in code.
type line struct {
	number, last, indent int
	// text has no marks of emphasis or code.
	text string
	// level is that of a heading, and 0 for any other line.
	level            int
	inCode, isStruck bool
	routes           []found
	// parent is the heading, label or list item that it stands under.
	parent *line
}

// page is a file of a feature.
type page struct {
	path  string
	lines []*line
}

var (
	heading = lazy.Regexp(`^ {0,3}(#{1,6}) `)
	fence   = lazy.Regexp("^[ >]*(`{3,}|~{3,})[^`]*$")
	comment = lazy.Regexp(`(?s)<!--.*?-->`)
	struck  = lazy.Regexp(`~~[^~]*/[^~]*~~`)
	// label is a line such as "**Non-Goals:**", which heads what follows as a heading would.
	label = lazy.Regexp(`^(?:\*\*[^*]+\*\*:?|[^-*|\d].{0,60}:) *$`)
	marks = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("**", " ", "`", " ", `\_`, "_", `\{`, "{", `\}`, "}", `\|`, ",", "<br>", " ", "<br/>", " ", "<code>", " ",
			"</code>", " ", "&lt;", "<", "&gt;", ">", "~~", " ", "：", ": ", "（", " (", "）", ") ", "，", ", ", "\t", " ")
	})
)

const (
	// longestLine bounds the work on a line of data.
	longestLine = 4000
	ignoreMark  = "referee:ignore"
	// Labels and indented lines rank below every heading.
	labelDepth = 7
)

func readPage(path, content string) *page {
	content = comment().ReplaceAllStringFunc(content, func(hidden string) string {
		if ends := strings.Repeat("\n", strings.Count(hidden, "\n")); !strings.Contains(hidden, ignoreMark) {
			return ends
		}
		return hidden
	})
	p, written := &page{path: path}, strings.Split(markdown.PlainSpaces(content), "\n")
	var openFence string
	var above []*line
	var depths []int
	for i := 0; i < len(written); i++ {
		raw := strings.TrimRight(written[i], " \t")
		if match := fence().FindStringSubmatch(raw); match != nil && (openFence == "" || strings.HasPrefix(match[1], openFence)) {
			if openFence == "" {
				openFence = match[1]
			} else {
				openFence = ""
			}
			continue
		}
		if raw == "" {
			continue
		}
		l := &line{number: i + 1, indent: len(raw) - len(strings.TrimLeft(raw, " \t")), inCode: openFence != ""}
		for isContinued(raw) && i+1 < len(written) && len(raw) < longestLine && !fence().MatchString(written[i+1]) {
			i++
			raw = raw[:len(raw)-1] + " " + strings.TrimSpace(written[i])
		}
		l.last = i + 1
		depth := l.read(strings.ToValidUTF8(raw[:min(len(raw), longestLine)], ""))
		for len(above) > 0 && (depths[len(above)-1] >= depth || depths[len(above)-1] == labelDepth && endsLabel(raw, l)) {
			above, depths = above[:len(above)-1], depths[:len(above)-1]
		}
		if len(above) > 0 {
			l.parent = above[len(above)-1]
		}
		p.lines, above, depths = append(p.lines, l), append(above, l), append(depths, depth)
	}
	return p
}

func isContinued(raw string) bool {
	return strings.HasSuffix(raw, ` \`) || strings.HasSuffix(raw, " `")
}

// endsLabel reports whether a line is a paragraph of its own, and not of the list, table or code that a label opens.
func endsLabel(raw string, l *line) bool {
	return !l.inCode && l.indent == 0 && (strings.HasPrefix(raw, "**") || !strings.ContainsAny(raw[:1], "-*+|0123456789`"))
}

// read fills the line, and gives its depth in the page's outline.
func (l *line) read(raw string) (depth int) {
	l.text, l.isStruck = strings.Join(strings.Fields(marks().Replace(raw)), " "), struck().MatchString(raw)
	if kept := struck().ReplaceAllString(raw, ""); l.isStruck && routesIn(marks().Replace(kept), l.inCode) != nil {
		return l.read(kept) // One route was struck out for another.
	}
	l.routes = routesIn(l.text, l.inCode)
	if match := heading().FindStringSubmatch(raw); match != nil && !l.inCode {
		l.level = len(match[1])
		return l.level
	}
	if !l.inCode && l.indent == 0 && label().MatchString(raw) {
		return labelDepth
	}
	return labelDepth + 1 + l.indent
}

func (l *line) isUnder(ancestor *line) bool {
	for l = l.parent; l != nil && l != ancestor; {
		l = l.parent
	}
	return l != nil
}

var (
	methodField = lazy.Regexp(`^[-*+| ]*(?i:(?:http )?(?:method|verb|m[ée]todo|methode|méthode)|メソッド|方法|请求方式) *[:|] *"?((?i:` +
		methodsList + `))\b`)
	pathField = lazy.Regexp(`^[-*+|# ]*(?:[\pL ]{1,20}[:|] *"?)?(` + addressPattern + `)"?[ ,|]*$`)
)

// pairFields joins a line that gives only a method to the nearest one that gives only a path.
func (p *page) pairFields() {
	for i, l := range p.lines {
		method := methodField().FindStringSubmatch(l.text)
		if method == nil || l.routes != nil {
			continue
		}
		for _, j := range []int{i - 1, i + 1, i - 2, i + 2, i - 3, i + 3} {
			if j < 0 || j >= len(p.lines) || p.lines[j].routes != nil || p.lines[j].section() != l.section() {
				continue
			}
			if path := pathField().FindStringSubmatch(p.lines[j].text); path != nil && !statesBase(p.lines[j].text) {
				p.lines[j].routes = []found{{methodsIn(strings.ToUpper(method[1])), path[1], stated, 0, len(p.lines[j].text)}}
				break
			}
		}
	}
}

// section gives the heading that a line is, or stands under.
func (l *line) section() *line {
	for l != nil && l.level == 0 {
		l = l.parent
	}
	return l
}

// from gives a line and those after it.
func (p *page) from(first *line) []*line {
	at, _ := slices.BinarySearchFunc(p.lines, first.number, func(l *line, number int) int { return l.number - number })
	return p.lines[at:]
}
