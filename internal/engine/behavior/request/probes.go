package request

import (
	"regexp"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

const fresh = "{{random}}"

func (d *draft) probe(name, text string, steps ...string) {
	d.Add(pb.ClauseKind_CLAUSE_KIND_PROBE, behaviordoc.Named("probe-"+name, name, text), steps...)
}

func (d *draft) addProbes(readOnly bool) {
	switch kind := d.Target.GetType(); {
	case kind == api:
		d.probeUnknownPath()
		if !readOnly {
			d.probeReadBack()
		}
	case kind == web && !readOnly:
		d.probeReload()
	case kind != web:
		d.probeFreshValue("output stdout", "The output changes when the input does.")
		d.probeFreshValue("file", "The announced file exists and holds a fresh value.")
		d.probeBadInput()
	}
}

var plainWord = lazy.Regexp(`^\pL{3,}$`)

// probeFreshValue finds a word that goes in and comes out again, and sends a fresh one in its place.
func (d *draft) probeFreshValue(subjects, text string) {
	for at, seen := range d.spelled {
		if !slices.Contains(strings.Fields(subjects), seen.verb) || seen.negated {
			continue
		}
		for _, value := range word().FindAllString(seen.value, -1) {
			if steps := d.replay(at, value); steps != nil && plainWord().MatchString(value) {
				subject := seen.verb
				if subject == "file" {
					subject += " " + step.Encode(seen.object)
				}
				d.probe(strings.Fields(subjects)[0], text, append(steps, "expect "+subject+" matches /"+fresh+"/i")...)
				return
			}
		}
	}
}

// replay gives the actions from the one that brings in a value to an expectation, with a fresh value for it.
func (d *draft) replay(end int, value string) (steps []string) {
	whole := regexp.MustCompile(`(^|[\s"'=,:>])` + regexp.QuoteMeta(value) + `($|[\s"',:<])`)
	start, runs := end, 0
	for ; start >= 0; start-- {
		if f := d.spelled[start]; isRun(f) && runs == 2 || f.verb == "exit" && expectsError([]*fact{f}) {
			return nil
		} else if isRun(f) {
			runs++
		}
		if bringsIn(d.spelled[start], whole) && !isChosenFrom(d.spelled[start], d.spelled[end]) {
			break
		}
	}
	if start < 0 || expectsError(outcomeOf(d.spelled[end:])) {
		return nil
	}
	for start > 0 && isInput(d.spelled[start-1]) {
		start--
	}
	for _, f := range d.spelled[start:end] {
		if changed := *f; !f.expects {
			const replacement = "${1}" + fresh + "${2}"
			changed.object, changed.value = whole.ReplaceAllString(f.object, replacement), whole.ReplaceAllString(f.value, replacement)
			steps = append(steps, changed.step())
		}
		if isRun(f) {
			steps = append(steps, "require exit 0") // A program may know only some values.
		}
	}
	return steps
}

// isChosenFrom reports whether the output may be a choice among the input's lines,
// such as the first in order, which a fresh word would upset.
func isChosenFrom(input, seen *fact) bool {
	lines := strings.Split(strings.TrimSpace(input.value), "\n")
	if strings.HasSuffix(input.object, ".csv") {
		lines = lines[1:]
	}
	return len(lines) > 1 && slices.ContainsFunc(lines, func(line string) bool { return !strings.Contains(seen.value, line) })
}

var (
	textFlag    = lazy.Regexp(`^--(?:name|title|text|message|note|label|author|body)=?$`)
	takesText   = lazy.Regexp(`^(?:add|new|create|put|set|save|greet|hello|echo|say|note)$`)
	capitalised = lazy.Regexp(`^["']?\p{Lu}\p{Ll}|^["']`)
)

// bringsIn reports whether an action takes a word as free text, and not as a subcommand, a mode, a column's name or a pattern.
func bringsIn(f *fact, whole *regexp.Regexp) bool {
	if isInput(f) {
		at := whole.FindStringIndex(f.value)
		if at == nil {
			return false
		}
		isHeading := strings.HasSuffix(f.object, ".csv") && !strings.Contains(f.value[:at[0]+1], "\n")
		return !isHeading && !strings.HasPrefix(strings.TrimLeft(f.value[at[1]-1:], `"`), ":")
	}
	at := whole.FindStringIndex(f.object)
	if !isRun(f) || at == nil || at[0] == 0 {
		return false
	}
	before, rest := strings.Fields(strings.TrimRight(f.object[:at[0]+1], `"'`)), strings.TrimLeft(f.object[at[0]:], " =")
	previous := before[len(before)-1]
	if strings.HasPrefix(previous, "-") {
		return textFlag().MatchString(previous)
	}
	return takesText().MatchString(strings.TrimPrefix(previous, "./")) || capitalised().MatchString(rest) && len(before) == 1
}

var (
	rejects       = lazy.Regexp(`(?i)\b(?:non-?zero|fails?|errors?|reject\w*|refus\w*|exits? (?:with )?(?:code |status )?[1-9])`)
	unknownOption = lazy.Regexp(`(?i)\b(?:unknown|invalid|bad|unrecogni[sz]ed) (?:options?|flags?)`)
	missingFile   = lazy.Regexp(`(?i)\b(?:missing|non-?existent) (?:input )?files?|\bfile (?:is missing|does not exist)`)
	badInput      = lazy.Regexp(`(?i)\b(?:invalid|bad|wrong) (?:input|arguments?|usage)`)
)

// probeBadInput needs the request to say that such input is refused: some programs take any word, or start an absent file.
func (d *draft) probeBadInput() {
	says := func(kind *regexp.Regexp) bool {
		return slices.ContainsFunc(sentences(d.text), func(s sentence) bool {
			return kind.MatchString(s.outline) && rejects().MatchString(s.outline)
		})
	}
	const text = "Bad input exits non-zero."
	for _, f := range d.spelled {
		for _, input := range d.spelled {
			if isRun(f) && input.verb == "write" && strings.Contains(f.object, " "+input.object) && (says(missingFile()) || says(badInput())) {
				d.probe("bad-input", text, "run "+strings.Replace(f.object, " "+input.object, " missing-"+fresh, 1), "expect exit != 0")
				return
			}
		}
	}
	hasOptions := slices.ContainsFunc(d.spelled, func(f *fact) bool { return isRun(f) && strings.Contains(f.object, " -") })
	if d.Target.GetLaunch() != "" && (says(unknownOption()) || says(badInput()) && hasOptions) {
		d.probe("bad-input", text, "run --no-such-"+fresh, "expect exit != 0")
	}
}

// probeUnknownPath stays below a path of the API, since a server may answer any other with its web app.
func (d *draft) probeUnknownPath() {
	for _, route := range d.routes {
		if first, _, _ := strings.Cut(route.object[1:], "/"); plainWord().MatchString(first) {
			d.probe("unknown-path", "An unknown path is not found.", "GET /"+first+"/no-such/"+fresh+"/{{random.other}}", "expect status 4xx")
			return
		}
	}
}

var freeText = []string{"title", "name", "text", "body", "content", "description", "message", "note", "label", "task"}

func (d *draft) probeReadBack() {
	for at, f := range d.spelled {
		body, _ := step.Decode(f.value)
		fields, _ := body.(map[string]any)
		name := slices.IndexFunc(freeText, func(name string) bool { _, isText := fields[name].(string); return isText })
		item, listing := d.names("GET", f.object, true), d.names("GET", f.object, false)
		if f.verb != "POST" || name < 0 || !item && !listing || expectsError(outcomeOf(d.spelled[at+1:])) {
			continue
		}
		fields[freeText[name]] = fresh
		own := step.Encode(map[string]any{freeText[name]: fresh})
		steps := []string{"POST " + f.object + " " + step.Encode(fields), "expect success", `maybe save id = created "id"`}
		if d.names("DELETE", f.object, true) {
			steps = append(steps, "cleanup DELETE "+f.object+"/{{id}} if it holds "+own)
		}
		if item {
			steps = append(steps, "GET "+f.object+"/{{id}}", "expect success", "expect body holds "+own)
		} else {
			steps = append(steps, "GET "+f.object, "expect success", "expect listing holds "+own)
		}
		d.probe("read-back", "A created value reads back.", steps...)
		return
	}
}

var (
	keeps    = lazy.Regexp(`(?i)\b(?:sav|add|creat|post|stor)(?:e|es|s|ed|ing)?\b`)
	persists = lazy.Regexp(`(?i)\b(?:reload|refresh|persist|surviv)`)
	lists    = lazy.Regexp(`(?i)\b(?:appear|list)`)
	freeWord = lazy.Regexp(`^\pL[\pL ]*$`)
)

// probeReload repeats the first form that is said to keep a text, with a fresh one.
func (d *draft) probeReload() {
	var steps []string
	var typed *fact
	for _, f := range d.spelled {
		switch changed := *f; {
		case f.verb == "open":
			steps, typed = []string{f.step()}, nil
		case f.verb == "fill" && typed == nil && freeWord().MatchString(f.value) && d.isShown(f.value):
			typed, changed.value = f, fresh
			steps = append(steps, changed.step())
		case !f.expects:
			steps = append(steps, f.step())
		}
		submits := f.verb == "click" && keeps().MatchString(f.object) || f.verb == "press Enter" && persists().MatchString(d.text)
		if typed != nil && submits {
			// Reloading before the page has settled could cut off an honest save.
			d.probe("reload", "What the page claims to keep is still there after a reload.",
				append(steps, "wait 500ms", "reload", `expect text "`+fresh+`"`)...)
			return
		}
	}
}

func (d *draft) isShown(value string) bool {
	return lists().MatchString(d.text) &&
		len(slices.DeleteFunc(slices.Clone(d.spelled), func(f *fact) bool { return f.verb != "fill" })) == 1 ||
		slices.ContainsFunc(d.spelled, func(f *fact) bool { return f.verb == "text" && !f.negated && f.value == value })
}
