// Package request writes a short behavior contract from a user's request.
package request

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

const (
	api      = pb.TargetType_TARGET_TYPE_API
	cli      = pb.TargetType_TARGET_TYPE_CLI
	web      = pb.TargetType_TARGET_TYPE_WEB_APP
	artifact = pb.TargetType_TARGET_TYPE_ARTIFACT

	maxRequest = 64 << 10
)

// draft is a contract being written.
type draft struct {
	*behaviordoc.Contract
	text string
	// spelled holds, in order, what the clauses with steps do and expect.
	spelled []*fact
	// made lists the files that the steps so far write or announce.
	made []string
	// routes lists each method and path that the request names, with steps or without.
	routes []fact
}

// Draft gives a clause for each sentence, with steps for what it spells out, and the probes that its words allow.
func Draft(text string, target *pb.Target, readOnly bool) (*behaviordoc.Contract, error) {
	if len(text) > maxRequest {
		return nil, refusal.At(refusal.LimitExceeded, nil,
			"the request is larger than the limit of %d KiB; write a contract instead", maxRequest>>10)
	}
	all := sentences(text)
	target, err := inferTarget(target, all)
	if err != nil {
		return nil, err
	}
	d := &draft{Contract: &behaviordoc.Contract{Title: "Behavior contract", Target: target}, text: text}
	d.Variables = step.EnvNames(text)
	var readings []*reading
	for _, s := range all {
		r := d.read(s)
		// "It prints …" tells more of what the sentence before did, and doing that twice may give another result.
		if last := len(readings) - 1; last >= 0 && r.continues(readings[last]) {
			readings[last].join(r)
		} else {
			readings = append(readings, r)
		}
	}
	for _, r := range readings {
		d.Add(pb.ClauseKind_CLAUSE_KIND_TASK, r.text, d.stepsOf(r)...)
	}
	d.addProbes(readOnly)
	return d.Contract, nil
}

var (
	namedURL      = lazy.Regexp("https?://[\\w.:\\[\\]-]*[\\w\\]]")
	apiWords      = lazy.Regexp(`\b(?:GET|POST|PUT|PATCH|DELETE) +/|(?i:\b(?:api|endpoints?)\b)`)
	webWords      = lazy.Regexp(`(?i)\b(?:click\w*|buttons?|browser|web ?(?:app|site|page)|reload\w*|(?:the|home|a) page|homepage|form)\b`)
	artifactWords = lazy.Regexp(`(?i)\b(?:generat|writ|creat|produc|export)\w* (?:\w+ ){0,3}` + "[`\"]?" + fileName)
)

// inferTarget fills in the type. Only the caller names a target: an address in the request's prose is not dialled.
func inferTarget(given *pb.Target, all []sentence) (*pb.Target, error) {
	var text strings.Builder
	for _, s := range all {
		text.WriteString(s.text + " ")
	}
	url, launch, words := given.GetUrl(), given.GetLaunch(), text.String()
	inferred := cli
	switch {
	case url == "" && launch == "":
		return nil, refusal.Invalid("a request needs a target: give --url %s for an API or a web app, or --launch with a CLI's program",
			cmp.Or(namedURL().FindString(words), "URL"))
	case url != "" && (len(webWords().FindAllString(words, -1)) > len(apiWords().FindAllString(words, -1)) || strings.HasSuffix(url, ".html")):
		inferred = web
	case url != "" || methodAndPath().MatchString(words) && !strings.Contains(words, launch):
		inferred = api
	case artifactWords().MatchString(words):
		inferred = artifact
	}
	target := &pb.Target{Type: cmp.Or(given.GetType(), inferred), Url: url, Launch: launch}
	if isServed := slices.Contains([]pb.TargetType{api, web}, target.GetType()); isServed && url == "" {
		return nil, refusal.Invalid("a request about an API or a web app needs its address; give --url")
	}
	return target, nil
}

var (
	// A stand-in is a word of a usage line that the reader is to replace.
	textStandIn  = lazy.Regexp(`<(?i:text|name|title|word|message|note|string)>|\b(?:TEXT|NAME|TITLE|WORD|MESSAGE|STRING)\b`)
	otherStandIn = lazy.Regexp(`<[\w -]+>|\[[\w .-]+\]|\.\.\.|…|(?:^| )(?:FILE|PATH|DIR|INPUT|OUTPUT|ID|URL|N|NUMBER|VALUE|KEY|[XY])(?: |$)`)
	idStandIn    = lazy.Regexp(`/(?:\{\w+\}|:\w+|<\w+>)`)
	placeholder  = lazy.Regexp(`\{\{[^}]*\}\}`)
	knownHolder  = lazy.Regexp(`^\{\{(?:(?:random|number|uuid)(?:\.\w+)?|env\.\w+)\}\}$`)
)

// accepts tells a fact from words that only look like one, such as a file's name in backticks.
func (d *draft) accepts(f *fact) bool {
	for _, written := range placeholder().FindAllString(f.object+" "+f.value, -1) {
		if !knownHolder().MatchString(written) {
			return false
		}
	}
	switch {
	case f.verb == "file" || f.verb == "write":
		return isFileName().MatchString(f.object) && filepath.IsLocal(f.object)
	case (f.verb == "open" || f.isRequest()) && strings.Contains(f.object, " "):
		return false // The path ran on into quoted words.
	case f.verb == "open":
		return strings.HasPrefix(f.object, "/")
	case f.verb == "run":
		return d.isCommand(f.object)
	case f.isRequest():
		d.routes = append(d.routes, *f)
	}
	return true
}

// isCommand reports whether code runs the target. Other code may be a name, or a command that is only mentioned.
func (d *draft) isCommand(code string) bool {
	words := strings.Fields(code)
	line := strings.NewReader(textStandIn().ReplaceAllString(code, "x"))
	if _, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(line, ""); err != nil || len(words) == 0 {
		return false
	}
	stem := func(word string) string { return strings.TrimSuffix(path.Base(word), path.Ext(word)) }
	for launcher := range strings.FieldsSeq(d.Target.GetLaunch()) {
		if slices.ContainsFunc(words, func(word string) bool {
			return stem(word) == stem(launcher) && (word == launcher || !isFileName().MatchString(word))
		}) {
			return true
		}
	}
	return slices.Contains([]string{"--help", "--version", "-h"}, code) ||
		isSubcommand().MatchString(code) && !slices.Contains(strings.Fields(otherPrograms), words[0])
}

var isSubcommand = lazy.Regexp(`^(?:--)?[a-z][a-z-]* +\S`)

// otherPrograms would run in the target's place.
const otherPrograms = "rm mv cp sudo kill make npm npx pip git curl wget docker go cargo python node sh bash cd find install"
