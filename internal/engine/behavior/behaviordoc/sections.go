package behaviordoc

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/text"
)

// The parts of a contract that hold no clauses. The preamble comes before the first section, under the title or above it.
const (
	preamble        = ""
	notesSection    = "notes"
	unknownSection  = "unknown"
	goalSection     = "goal"
	targetSection   = "target"
	evidenceSection = "evidence"
)

// headings gives the letters of each section's names. The first is its full name.
var headings = map[string][]string{
	"task":          {"usertask", "task"},
	"behavior":      {"expectedobservablebehavior", "expectedbehavior", "observablebehavior", "behavior"},
	"probe":         {"anticheatprobe", "anticheat", "anticheatcheck", "probe"},
	"excluded":      {"outofscope", "outofscopeitem"},
	goalSection:     {"uservisiblegoal", "goal"},
	targetSection:   {"target", "targetundertest"},
	evidenceSection: {"evidencerequired", "requiredevidence", "evidence"},
	"setup":         {"", "setup"},
}

var ornament = lazy.Regexp(`(?i)^[\s*_]*(?:(?:section|part) \w+|[a-z]|[ivx]+)[.):]\s|\([^)]*\)`)

func lettersOf(heading string) string {
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, ornament().ReplaceAllString(heading, ""))
	return strings.TrimSuffix(strings.ReplaceAll(letters, "behaviour", "behavior"), "s")
}

// sectionOf names the section that words open, by their letters alone, and says whether they are its full name.
func sectionOf(words string) (section string, inFull bool) {
	letters := lettersOf(words)
	for section, names := range headings {
		if at := slices.Index(names, letters); at >= 0 && letters != "" {
			return section, at == 0
		}
	}
	return "", false
}

// sectionOfHeading also takes more words after the name of a section whose clauses must not be lost.
func sectionOfHeading(words string) (section string, inFull bool) {
	letters := lettersOf(words)
	for section, names := range headings {
		if isJudged(section) && strings.HasPrefix(letters, names[0]) {
			return section, letters == names[0]
		}
	}
	return sectionOf(words)
}

// place is a section, and the level of the heading that opened it.
type place struct {
	section string
	level   int
}

// enter follows a heading. One that is not known stays in a section only as its subheading.
func (r *reader) enter(heading string, level int) {
	section, inFull := sectionOfHeading(heading)
	if inFull || level <= r.level {
		r.pending = nil
	}
	for len(r.outline) > 0 && (inFull || r.outline[len(r.outline)-1].level >= level) {
		r.outline = r.outline[:len(r.outline)-1]
	}
	if section == "" {
		section = r.sectionOfOther(heading, level)
	}
	if len(r.outline) == 0 && (section == preamble || section == unknownSection || section == notesSection) {
		r.Title = cmp.Or(r.Title, heading)
	}
	if section != preamble {
		r.outline = append(r.outline, place{section, level})
	}
	r.open, r.section, r.heading, r.level, r.hasTarget = nil, section, heading, level, r.hasTarget || section == targetSection
}

// sectionOfOther places a heading that names no section.
func (r *reader) sectionOfOther(heading string, level int) string {
	parent := unknownSection
	if len(r.outline) > 0 {
		parent = r.outline[len(r.outline)-1].section
	}
	switch {
	case r.heading == "" && level == 1:
		return preamble // It is the title.
	case isJudged(parent) || parent == "excluded":
		return parent
	case demandingHeading().MatchString(heading) && parent != "setup":
		return unknownSection
	case parent == unknownSection && len(r.outline) == 0 && notesHeading().MatchString(heading):
		return notesSection
	}
	return parent
}

// asMarkdown makes headings of the lines that only name a section, though Markdown would not take them for any.
// It would take one that follows a list without a gap for more of the last item. It mends bullets too.
func asMarkdown(lines []string, size int) string {
	var out strings.Builder
	out.Grow(size + 1)
	fence := ""
	for i, line := range lines {
		switch own := fenceOf(line); {
		case fence != "":
			if strings.HasPrefix(own, fence) && strings.HasSuffix(strings.TrimSpace(line), own) {
				fence = ""
			}
		case own != "":
			fence = own
		default:
			line = asHeading(markdown.WithPlainBullet(line), lines[i+1:])
		}
		out.WriteString(line)
		out.WriteByte('\n')
	}
	return out.String()
}

var (
	looseHashes = lazy.Regexp(`^[\x{200b}\x{feff}]*([#＃]{1,6})[\s\p{Z}]*([^#＃].*)`)
	listStart   = lazy.Regexp(`^[\s\p{Z}]*(?:[-*+` + markdown.TypedBullets + `]|\d+[.)])[\s\p{Z}]`)
)

// asHeading mends a section's name after a # with no plain space, in bold, before a colon, or bare above a list.
func asHeading(line string, below []string) string {
	const longest, lowest = 80, "###### "
	words := strings.TrimSpace(line)
	first, _ := utf8.DecodeRuneInString(line)
	if words == "" || len(words) >= longest || unicode.IsSpace(first) {
		return line
	}
	if parts := looseHashes().FindStringSubmatch(words); parts != nil {
		if section, _ := sectionOfHeading(parts[2]); section != "" {
			return strings.Repeat("#", utf8.RuneCountInString(parts[1])) + " " + parts[2]
		}
		return line
	}
	isBold := text.HasAnyPrefix(words, "**", "__")
	if !isBold && !unicode.IsLetter(first) {
		return line
	}
	isLabel := (isBold || strings.HasSuffix(words, ":")) && len(strings.Fields(words)) <= 3
	if isLabel && demandingHeading().MatchString(words) && opensList(below) {
		return lowest + line // Or a list of criteria below the goal would be more of its prose.
	}
	section, inFull := sectionOf(words)
	if isBold && section != "" || inFull && (text.HasAnySuffix(words, ":", "：") ||
		unicode.IsUpper(first) && !strings.HasSuffix(words, ".") && opensList(below)) {
		return lowest + line
	}
	return line
}

func opensList(lines []string) bool {
	at := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	return at >= 0 && listStart().MatchString(lines[at])
}
