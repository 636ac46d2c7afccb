// Package demand reads what a requirement asks of the code that shows it: its words, values, statuses and sorts of rule.
package demand

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/relevance"
)

// Demand is what a requirement's own text asks, or one of its scenarios.
type Demand struct {
	// Scenario is the name of the scenario that it comes from, if any.
	Scenario string
	// Terms are its words, apart from those with which any requirement is stated.
	Terms []Term
	// Verbs holds the stems of its verbs, and Hints those of what stands around it, which only rank.
	Verbs, Hints []string
	Needs        []Need
	// Success is the status that it states for a request which succeeds, or 0.
	Success int
	// Refuses says that it asks for an error, and Limits that it forbids or bounds something, with an error or without.
	Refuses, Limits bool
	// Classes holds the classes of its verbs, and Deeds the stems of those that say what is done.
	Classes, Deeds []string
}

// Term is a word of a demand.
type Term struct {
	Word, Stem string
	// IsState says that it tells which things are meant, as "archived" does. IsPlace says that it only tells where they are kept.
	IsState, IsPlace bool
	// IsActor says that it names who acts, and IsNamed that it also stands where it is no state.
	IsActor, IsNamed bool
	// IsSought says that it is the thing which may not exist.
	IsSought bool
}

// Need is one thing that the evidence must show. One field besides Text is set.
type Need struct {
	Text    string
	Status  int
	Concept *Concept
	// Numbers holds the forms that a value may have in code.
	Numbers []float64
	// Item holds the stems of one of several things that a rule is for, and Quote those of what the text quotes.
	Item, Quote []string
}

// IsRule reports whether it asks for more than that something exists and works.
func (d *Demand) IsRule() bool {
	return d.Limits || slices.ContainsFunc(d.Needs, func(need Need) bool { return need.Quote == nil })
}

// Has reports whether it needs one of the concepts.
func (d *Demand) Has(concepts ...*Concept) bool {
	return slices.ContainsFunc(d.Needs, func(need Need) bool { return slices.Contains(concepts, need.Concept) })
}

// Read gives the demand of a requirement's text, and then those of the scenarios that ask for something more.
func Read(wording string, scenarios []*pb.Scenario) []*Demand {
	own := read(wording, true)
	all := []*Demand{own}
	for _, scenario := range scenarios {
		told, outcome := stepsOf(scenario)
		own.Hints = append(own.Hints, relevance.Stems(told+" "+outcome)...)
		d, result := read(told+" "+outcome, false), read(outcome, false)
		d.Scenario, d.Hints = scenario.GetName(), relevance.Stems(wording)
		if d.Scenario == "" {
			d.Scenario = strings.TrimSpace(told)
		}
		if d.Refuses = result.Refuses; d.Refuses {
			all = append(all, d.within(own))
			continue
		}
		d.Limits, d.Needs = false, lists.Filter(d.Needs, func(need Need) bool {
			return slices.Contains([]*Concept{Filter, Hidden, Order}, need.Concept) && !own.Has(need.Concept)
		})
		if d.Needs != nil && !own.IsRule() {
			all = append(all, d)
		}
	}
	// "Input is validated" asks for no more than its scenarios do.
	isVague := !slices.ContainsFunc(own.Needs, func(need Need) bool { return need.Status == 0 && need.Concept != Format })
	if len(all) > 1 && all[1].Refuses && isVague && (own.Refuses || own.Limits) {
		return all[1:]
	}
	return all
}

// within lets a scenario, whose words are those of an example, also be known by the words of the rule that it stands under.
func (d *Demand) within(rule *Demand) *Demand {
	if rule.IsRule() && !d.Has(Absent, Access) && d.Terms == nil {
		d.Terms = rule.Terms
	}
	return d
}

func stepsOf(scenario *pb.Scenario) (told, outcome string) {
	told = scenario.GetName() + "."
	for _, step := range scenario.GetSteps() {
		if outcome != "" || step.GetKeyword() == pb.StepKeyword_STEP_KEYWORD_THEN {
			outcome += " " + step.GetText() + "."
		} else {
			told += " " + step.GetText() + "."
		}
	}
	return strings.TrimPrefix(told, "."), outcome
}

var (
	aside = lazy.Regexp(`(?i)\((?:e\.g|for example|such as|like|see)[^)]*\)|\b(?:so that|in order to|e\.g\.|for example|such as)\b[^.;]*|` +
		`\b[A-Z]{1,4}-\d+\b|\b(?:ISO|RFC|UTF|SHA)[- ]?\d+\b`)
	route  = lazy.Regexp(`(?:\b(?:GET|POST|PUT|PATCH|DELETE) +|^|[\s\x60(])/[\w/{}:<>.-]*`)
	quoted = lazy.Regexp("\"([^\"]*)\"|`([^`]*)`|“([^”]*)”|\\B'([^']*)'\\B")
	status = lazy.Regexp(`(?i)(\b(?:most|least|than|to|of|exceeds?|exceeding|over|under|above|below|between|and) +)?([$€£])?\b([2-5]\d\d)\b` +
		`( *(?:%|[.,]\d|(?:char|byte|item|word|ms\b|milli|second|minute|day|cent|entr|record|result|point|unit|per\b)))?`)
)

// read takes numbers and quotations for needs only in a rule's own text. In a scenario they are examples.
func read(wording string, isOwn bool) *Demand {
	d := &Demand{}
	wording = d.takeStatuses(route().ReplaceAllString(aside().ReplaceAllString(wording, " "), " "))
	wording = quoted().ReplaceAllStringFunc(wording, func(quotation string) string {
		stems := relevance.Stems(quotation)
		switch {
		case strings.Contains(quotation, "=") || quotation[0] == '`' && !strings.ContainsAny(quotation, `{"`):
			if name, _, isQuery := strings.Cut(quotation, "="); isQuery {
				return " " + strings.Trim(name, "`\"'?") + " "
			}
			return " " + strings.Trim(quotation, "`") + " "
		case isOwn && stems != nil:
			d.Needs = append(d.Needs, Need{Text: quotation, Quote: stems})
		}
		return " "
	})
	lower := strings.ToLower(wording)
	d.Refuses = d.Refuses || refusal().MatchString(lower)
	d.Limits = d.Refuses || limit().MatchString(lower)
	if isOwn {
		d.takeNumbers(lower)
	}
	d.takeConcepts(lower)
	d.takeTerms(english.Split(wording))
	return d
}

var (
	refusal = lazy.Regexp(`\b(?:reject|refus|den(?:y|ie)|prevent|error|exception|fail(?:s|ed)?\b|forbid|rais(?:e|es)\b|throw|not found)`)
	limit   = lazy.Regexp(`\b(?:not|cannot|can't|never|only|unless|no longer|except|without|validat\w+|enforc\w+|restrict\w*|requires?)\b`)
)

// takeStatuses gives the text without them, and without their names.
func (d *Demand) takeStatuses(wording string) string {
	var names []string
	wording = status().ReplaceAllStringFunc(wording, func(found string) string {
		parts := status().FindStringSubmatch(found)
		code, _ := strconv.Atoi(parts[3])
		isRound := code%100 == 0
		if http.StatusText(code) == "" || parts[2]+parts[4] != "" || parts[1] != "" && isRound && !strings.Contains(wording, "status "+found) {
			return found
		}
		if names = append(names, http.StatusText(code), ""); code < http.StatusBadRequest {
			d.Success = code
		} else if !slices.ContainsFunc(d.Needs, func(need Need) bool { return need.Status == code }) {
			d.Refuses, d.Needs = true, append(d.Needs, Need{Text: "the status " + parts[3], Status: code})
		}
		return parts[1]
	})
	return strings.NewReplacer(names...).Replace(wording)
}

var number = lazy.Regexp(`(?:^|[^\w.])(\d+(?:,\d{3})*(?:\.\d+)?|zero|two|three|four|five|six|seven|eight|nine|ten)\b *(%|[a-z]*)`)

// scales holds what a value may be multiplied by in code, by the start of its unit.
var scales = map[string][]float64{
	"second": {1000}, "minute": {60, 60_000}, "hour": {60, 3600, 3_600_000}, "day": {24, 86_400, 86_400_000}, "week": {7},
	"kb": {1000, 1024}, "mb": {1e6, 1 << 20}, "cent": {0.01}, "dollar": {100}, "euro": {100},
}

func (d *Demand) takeNumbers(lower string) {
	for _, parts := range number().FindAllStringSubmatch(lower, -1) {
		value, err := strconv.ParseFloat(strings.ReplaceAll(parts[1], ",", ""), 64)
		if err != nil {
			value, _ = strconv.ParseFloat(english.List("number").Value(parts[1]), 64)
		}
		forms := []float64{value}
		for _, scale := range scales[strings.TrimSuffix(parts[2], "s")] {
			forms = append(forms, value*scale)
		}
		if text.OneOf(parts[2], "%", "percent") {
			forms = append(forms, value/100, 1-value/100, 1+value/100, 100-value, 100+value)
		} else if strings.Contains(parts[1], ".") || strings.ContainsAny(parts[0], "$€£") {
			forms = append(forms, value*100)
		}
		if !slices.ContainsFunc(d.Needs, func(need Need) bool { return need.Numbers != nil && need.Numbers[0] == value }) {
			d.Needs = append(d.Needs, Need{Text: "the value " + parts[1], Numbers: forms})
		}
	}
}
