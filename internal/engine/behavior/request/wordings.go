package request

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// fact is one step that a sentence spells out.
type fact struct {
	at int
	// verb starts the step: run, POST, click, or for an expectation its subject.
	verb string
	// object is the command, path, label or file; value the text, body or code.
	object, value string
	expects       bool
	negated       bool
}

// wording spells out a step. The named groups of its pattern fill the fact, without their quotes.
type wording struct {
	verb    string
	pattern func() *regexp.Regexp
}

func phrase(verb, pattern string) wording { return wording{verb, lazy.Regexp(`(?i)` + pattern)} }

const (
	method    = `(?<verb>GET|HEAD|POST|PUT|PATCH|DELETE)`
	urlPath   = `/(?:[^\s,;]*[^\s,;.:])?`
	fileName  = `[\w./-]*\w\.[A-Za-z][A-Za-z\d]{0,7}\b`
	bareFile  = `(?<object>` + anyText + `|` + fileName + `)`
	file      = `(?:(?:a|the|an) )?(?:new )?(?:file )?(?:named |called )?` + bareFile + `(?: file)?`
	not       = `(?<not>(?:not|never|no longer|\w+n['’]t) )?`
	quoted    = `(?<value>` + anyText + `)`
	holding   = `,? (?:(?:that|which) )?(?:contain\w*|hold\w*|include[sd]?|including|with|has) (?:the \w+ )?` + quoted
	labelKind = ` (?:field|box|input|button|link)`
	label     = `(?:the )?(?<label>` + anyText + `|(?-i:[A-Z])\w*|\w+` + labelKind + `)(?:` + labelKind + `)?`
	shown     = `(?:(?:the|a|an) (?:\w+ ){1,2})?` + quoted
	printsOn  = `\b` + not + `(?:print|output|show|say|write|report)s? ` + shown + ` (?:to|on) `
	includes  = ` (?:\w+ )??` + not + `(?:contain|include|say|show)s? ` + shown
)

var (
	methodAndPath = lazy.Regexp(`\b` + method + ` +(?:(?:request )?to +)?(?<object>` + urlPath + `)` +
		`(?: +(?:with +)?(?:(?:the|a) +)?(?:JSON +)?(?:(?:body|payload) +)?(?<value>` + jsonText + `))?`)
	isFileName  = lazy.Regexp(`^` + fileName + `$`)
	isNumber    = lazy.Regexp(`^-?\d+(?:\.\d+)?$`)
	labelEnding = lazy.Regexp(labelKind + `$`)
)

// wordings holds those for each sort of target, in the order in which they claim words.
var wordings = map[pb.TargetType][]wording{cli: commandWordings, artifact: commandWordings, api: apiWordings, web: webWordings}

var commandWordings = []wording{
	phrase("write", `\b(?:given|with|if|when|for) `+file+holding),
	phrase("stdin", `\b(?:given|with|piping|pipe) `+quoted+` (?:on|to|as|into) (?:stdin|standard input)|`+
		`\b(?:given|with) (?:stdin|standard input) `+quoted),
	phrase("file", `\b(?:writes?|saves?) `+quoted+` (?:to|into|in) (?:the )?(?:file )?`+bareFile),
	phrase("stderr", printsOn+`(?:stderr|standard error)`),
	phrase("stdout", printsOn+`(?:stdout|standard output)`),
	phrase("file", `\b`+not+`(?:write|create|generate|produce)s? `+file+`(?:`+holding+`)?`),
	phrase("stderr", `\bstderr`+includes),
	phrase("output", `\b(?:output|stdout)`+includes),
	phrase("file", bareFile+` (?:\w+ )??`+not+`(?:contain|hold|include)s? `+shown),
	phrase("output", `\b`+not+`(?:print|output|show|say|list|display|report|return)(?:s|ing)? `+shown),
	phrase("output", `\b`+not+`(?:print|output)s? (?<value>-?\d+(?:\.\d+)?)(?:[,;]| and|\.? *$)`),
	phrase("exit", `\b`+not+`(?:exits?|exiting|returns?|fails? with|ends? with)(?: (?:with|an?|exit|code|status|is|of))* `+
		`(?<value>\d{1,3}|non-?zero|zero)\b(?: (?:exit|code|status))*`),
	phrase("exit", `\b`+not+`(?<value>fail|succeed)s?\b`),
	{"run", lazy.Regexp(`(?<command>` + codeText + `)(?: (?:with no|without(?: any)?) arguments)?`)},
}

var apiWordings = []wording{
	{"", methodAndPath},
	phrase("status", `(?:\b`+not+`(?:return|respond|answer|give|get|yield|is|be|status)s?|->|→)(?: +(?:with|an?|HTTP|status|code))* +`+
		`(?<value>[1-5](?:\d\d|xx))\b(?: (?:OK|Created|No Content|Bad Request|Not Found|Unauthorized|Forbidden|Conflict))?`),
	phrase("json", `\b`+not+`(?:returns?|with|and|body|contain\w*|include[sd]?|including|lists?) +(?:(?:a|the) +)?(?:body +)?`+
		`(?<value>`+jsonText+`)`),
	phrase("body", `\b`+not+`(?:returns?|contain\w*|include[sd]?|including|lists?|shows?|says?) `+shown),
}

var webWordings = []wording{
	phrase("open", `\b(?:open|visit|go|navigate|at|on)(?:s|es|ing)?(?: to)? (?<object>`+codeText+`|`+urlPath+`)`),
	phrase("fill", `\b(?:typ(?:es?|ing)|enter(?:s|ing)?) `+quoted+` (?:in|into|as) `+label),
	phrase("fill", `\bfill(?:s|ing)?(?: in)? `+label+` with `+quoted),
	phrase("press Enter", `\b(?:press|hit)(?:es|s|t?ing)? (?:the )?(?:enter|return)\b(?: key)?`),
	phrase("click", `\b(?:click|press|tap)(?:es|s|p?ing)?(?: on)? `+label),
	phrase("reload", `\b(?:reload|refresh)(?:s|es|ing)?\b`),
	phrase("text", `\b`+not+`(?:show|display|see|say|list)s? `+shown),
	phrase("text", quoted+` (?:(?:is|should|must|does|will|still) )*`+not+`(?:be )?(?:appears?|shown|visible|listed|displayed|there)\b`),
}

// fact reads a match, whose places are those of FindSubmatchIndex.
func (w wording) fact(sentence string, at []int) *fact {
	groups := map[string]string{}
	for i, name := range w.pattern().SubexpNames() {
		if at[2*i] >= 0 {
			groups[name] = unwrap(sentence[at[2*i]:at[2*i+1]])
		}
	}
	return &fact{
		at: at[0], verb: cmp.Or(w.verb, groups["verb"]), value: groups["value"], negated: groups["not"] != "",
		object:  cmp.Or(groups["object"], labelEnding().ReplaceAllString(groups["label"], ""), strings.TrimPrefix(groups["command"], "$ ")),
		expects: slices.Contains([]string{"file", "stdout", "stderr", "output", "exit", "status", "json", "body", "text"}, w.verb),
	}
}

// step writes a fact in the step language.
func (f *fact) step() string {
	object, value := step.Encode(f.object), step.Encode(f.value)
	var not, no, differs string
	if f.negated {
		not, no, differs = "not ", "no ", "!= "
	}
	switch f.verb {
	case "write":
		return "write " + object + " " + value
	case "stdin":
		return "stdin " + value
	case "fill":
		return "fill " + object + " with " + value
	case "click":
		return "click " + object
	case "text":
		return "expect " + no + "text " + value
	case "exit", "status":
		code := cmp.Or(map[string]string{"zero": "0", "succeed": "0"}[strings.ToLower(f.value)], f.value)
		if isNumeric := strings.Trim(code, "0123456789x") == ""; !isNumeric && f.negated {
			return "expect exit 0"
		} else if !isNumeric {
			return "expect exit != 0"
		}
		return "expect " + f.verb + " " + differs + code
	case "json":
		if f.negated {
			return "expect $ not contains " + f.value
		}
		return "expect body holds " + f.value
	case "file":
		if f.value == "" {
			return "expect file " + object + " " + not + "exists"
		}
		return "expect file " + object + " " + not + "contains " + value
	}
	if f.expects && isNumber().MatchString(f.value) { // 13 contains 3, and is not 3.
		return "expect " + f.verb + " " + not + `matches /(^|[^\w.-])` + regexp.QuoteMeta(f.value) + `(\.0+)?($|[^\w.]|\.\B)/`
	}
	if f.expects {
		return "expect " + f.verb + " " + not + "contains " + value
	}
	return strings.TrimSpace(f.verb + " " + f.object + " " + f.value)
}

func (f *fact) isRequest() bool { return startsRequest().MatchString(f.verb + " /") }
