package request

import (
	"cmp"
	"regexp"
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

// cue is a wording that spells out a step. Its groups come without their quotes.
type cue struct {
	kinds   []pb.TargetType
	wording func() *regexp.Regexp
	fact    func(groups []string) fact
}

const (
	method   = `(GET|HEAD|POST|PUT|PATCH|DELETE)`
	fileName = `[\w./-]*\w\.[A-Za-z][A-Za-z\d]{0,7}\b`
	file     = `(?:(?:a|the|an) )?(?:new )?(?:file )?(?:named |called )?(` + anyText + `|` + fileName + `)(?: file)?`
	not      = `((?:not|never|no longer|\w+n['’]t) )?`
	holding  = `,? (?:(?:that|which) )?(?:contain\w*|hold\w*|include[sd]?|including|with|has) (?:the \w+ )?`
	label    = `(?:the )?(` + anyText + `|(?-i:[A-Z])\w*|\w+ (?:field|box|input|button|link))(?: (?:field|box|input|button|link))?`
	shown    = `(?:(?:the|a|an) (?:\w+ ){1,2})?(` + anyText + `)`
)

var (
	commands = []pb.TargetType{cli, artifact}

	methodAndPath = lazy.Regexp(`\b` + method + ` +(?:(?:request )?to +)?(/(?:[^\s,;]*[^\s,;.:])?)(?: ` +
		`+(?:with +)?(?:(?:the|a) +)?(?:JSON +)?(?:(?:body|payload) +)?(` + jsonText + `))?`)
	isFileName = lazy.Regexp(`^` + fileName + `$`)
	isNumber   = lazy.Regexp(`^-?\d+(?:\.\d+)?$`)
	labelKind  = lazy.Regexp(` (?:field|box|input|button|link)$`)
)

func seeing(verb string) func([]string) fact {
	return func(g []string) fact { return fact{verb: verb, expects: true, negated: g[1] != "", value: g[2]} }
}

func named(label string) string { return labelKind().ReplaceAllString(label, "") }

// cues come in the order in which they claim words.
var cues = []cue{
	{commands, lazy.Regexp(`(?i)\b(?:given|with|if|when|for) ` + file + holding + `(` + anyText + `)`), func(g []string) fact {
		return fact{verb: "write", object: g[1], value: g[2]}
	}},
	{commands, lazy.Regexp(`(?i)\b(?:given|with|piping|pipe) (` + anyText +
		`) (?:on|to|as|into) (?:stdin|standard input)|\b(?:given|with) (?:stdin|standard input) (` + anyText + `)`), func(g []string) fact {
		return fact{verb: "stdin", value: g[1] + g[2]}
	}},
	{
		commands, lazy.Regexp(`(?i)\b(?:writes?|saves?) (` + anyText + `) (?:to|into|in) (?:the )?(?:file )?(` + anyText + `|` + fileName + `)`),
		func(g []string) fact {
			return fact{verb: "file", expects: true, object: g[2], value: g[1]}
		},
	},
	{commands, lazy.Regexp(`(?i)\b` + not + `(?:print|output|show|say|write|report)s? ` +
		shown + ` (?:to|on) (?:stderr|standard error)`), seeing("stderr")},
	{commands, lazy.Regexp(`(?i)\b` + not + `(?:print|output|show|say|write|report)s? ` +
		shown + ` (?:to|on) (?:stdout|standard output)`), seeing("stdout")},
	{
		commands, lazy.Regexp(`(?i)\b` + not + `(?:write|create|generate|produce)s? ` + file + `(?:` + holding + `(` + anyText + `))?`),
		func(g []string) fact {
			return fact{verb: "file", expects: true, negated: g[1] != "", object: g[2], value: g[3]}
		},
	},
	{commands, lazy.Regexp(`(?i)\bstderr (?:\w+ )??` + not + `(?:contain|include|say|show)s? ` + shown), seeing("stderr")},
	{commands, lazy.Regexp(`(?i)\b(?:output|stdout) (?:\w+ )??` + not + `(?:contain|include|say|show)s? ` + shown), seeing("output")},
	{
		commands, lazy.Regexp(`(?i)(` + anyText + `|` + fileName + `) (?:\w+ )??` + not + `(?:contain|hold|include)s? ` + shown),
		func(g []string) fact {
			return fact{verb: "file", expects: true, object: g[1], negated: g[2] != "", value: g[3]}
		},
	},
	{commands, lazy.Regexp(`(?i)\b` + not + `(?:print|output|show|say|list|display|report|return)(?:s|ing)? ` + shown), seeing("output")},
	{commands, lazy.Regexp(`(?i)\b` + not + `(?:print|output)s? (-?\d+(?:\.\d+)?)(?:[,;]| and|\.? *$)`), seeing("output")},
	{commands, lazy.Regexp(`(?i)\b` + not + `(?:exits?|exiting|returns?|fails? with|ends? with)(?: ` +
		`(?:with|an?|exit|code|status|is|of))* (\d{1,3}|non-?zero|zero)\b(?: (?:exit|code|status))*`), seeing("exit")},
	{commands, lazy.Regexp(`(?i)\b` + not + `(fail|succeed)s?\b`), seeing("exit")},
	{commands, lazy.Regexp(`(` + codeText + `)(?: (?:with no|without(?: any)?) arguments)?`), func(g []string) fact {
		return fact{verb: "run", object: strings.TrimPrefix(g[1], "$ ")}
	}},

	{[]pb.TargetType{api}, methodAndPath, func(g []string) fact { return fact{verb: g[1], object: g[2], value: g[3]} }},
	{[]pb.TargetType{api}, lazy.Regexp(`(?i)(?:\b` + not +
		`(?:return|respond|answer|give|get|yield|is|be|status)s?|->|→)(?: +(?:with|an?|HTTP|status|code))* +([1-5](?:\d\d|xx))\b` +
		`(?: (?:OK|Created|No Content|Bad Request|Not Found|Unauthorized|Forbidden|Conflict))?`), seeing("status")},
	{[]pb.TargetType{api}, lazy.Regexp(`(?i)\b` + not +
		`(?:returns?|with|and|body|contain\w*|include[sd]?|including|lists?) +(?:(?:a|the) +)?(?:body +)?(` + jsonText + `)`), seeing("json")},
	{[]pb.TargetType{api}, lazy.Regexp(`(?i)\b` + not +
		`(?:returns?|contain\w*|include[sd]?|including|lists?|shows?|says?) ` + shown), seeing("body")},

	{[]pb.TargetType{web}, lazy.Regexp(`(?i)\b(?:open|visit|go|navigate|at|on)(?:s|es|ing)?(?: to)? (` +
		codeText + `|/(?:[^\s,;]*[^\s,;.:])?)`), func(g []string) fact {
		return fact{verb: "open", object: g[1]}
	}},
	{
		[]pb.TargetType{web},
		lazy.Regexp(`(?i)\b(?:typ(?:es?|ing)|enter(?:s|ing)?) (` + anyText + `) (?:in|into|as) ` + label),
		func(g []string) fact {
			return fact{verb: "fill", object: named(g[2]), value: g[1]}
		},
	},
	{[]pb.TargetType{web}, lazy.Regexp(`(?i)\bfill(?:s|ing)?(?: in)? ` + label + ` with (` + anyText + `)`), func(g []string) fact {
		return fact{verb: "fill", object: named(g[1]), value: g[2]}
	}},
	{[]pb.TargetType{web}, lazy.Regexp(`(?i)\b(?:press|hit)(?:es|s|t?ing)? (?:the )?(?:enter|return)\b(?: key)?`), func([]string) fact {
		return fact{verb: "press", object: "Enter"}
	}},
	{[]pb.TargetType{web}, lazy.Regexp(`(?i)\b(?:click|press|tap)(?:es|s|p?ing)?(?: on)? ` + label), func(g []string) fact {
		return fact{verb: "click", object: named(g[1])}
	}},
	{[]pb.TargetType{web}, lazy.Regexp(`(?i)\b(?:reload|refresh)(?:s|es|ing)?\b`), func([]string) fact { return fact{verb: "reload"} }},
	{[]pb.TargetType{web}, lazy.Regexp(`(?i)\b` + not + `(?:show|display|see|say|list)s? ` + shown), seeing("text")},
	{[]pb.TargetType{web}, lazy.Regexp(`(?i)(` + anyText + `) (?:(?:is|should|must|does|will|still) )*` +
		not + `(?:be )?(?:appears?|shown|visible|listed|displayed|there)\b`), func(g []string) fact {
		return fact{verb: "text", expects: true, value: g[1], negated: g[2] != ""}
	}},
}

// step writes a fact in the step language.
func (f *fact) step() string {
	object, value, not := step.Encode(f.object), step.Encode(f.value), map[bool]string{true: "not "}[f.negated]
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
		return "expect " + map[bool]string{true: "no "}[f.negated] + "text " + value
	case "exit", "status":
		code := cmp.Or(map[string]string{"zero": "0", "succeed": "0"}[strings.ToLower(f.value)], f.value)
		if strings.Trim(code, "0123456789x") != "" {
			return "expect exit " + map[bool]string{false: "!= "}[f.negated] + "0"
		}
		return "expect " + f.verb + " " + map[bool]string{true: "!= "}[f.negated] + code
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
