// Package agreement finds the details on which a spec, its data model, its contracts and the code disagree.
package agreement

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/ties"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// Findings is what some comparisons gave.
type Findings struct {
	Compared    int
	Differences []Difference
}

// Add takes in more.
func (f *Findings) Add(more Findings) {
	f.Compared, f.Differences = f.Compared+more.Compared, append(f.Differences, more.Differences...)
}

// Difference is one detail on which two sides disagree.
type Difference struct {
	// What says how, without a capital or a full stop.
	What     string
	Subjects []string
	// Requirement is the one that it concerns most, and is nil for a spec with none.
	Requirement *features.Requirement
	// At is where the other side differs from what the spec has at Stated.
	At, Stated *pb.Location
	// IsUnsure says that the two sides could not be compared.
	IsUnsure bool
}

// Sentence says it for a finding.
func (d Difference) Sentence() string {
	return fmt.Sprintf("%s (%s:%d).", d.What, d.Stated.GetPath(), d.Stated.GetLine())
}

// letters gives prose, or a value, without its case, spaces and punctuation.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

var (
	// queryName captures the name in "?glaze=", "the `glaze` query parameter" and "query parameter `glaze`".
	queryName = lazy.Regexp("[?&](\\w+)=|`(\\w+)` query param|query param(?:eter)? `(\\w+)`")
	// statedDefault captures the value of "defaults to 20", "default: `asc`" and "a default of 20".
	statedDefault = lazy.Regexp("(?i)\\bdefault(?:s|ing)?(?: value)?(?: to| of| is|:| =)? *[`\"']?([\\w.-]*\\w)")
)

// Parameters compares the query parameters and defaults that a requirement states with those of its operations in a contract.
func Parameters(r *features.Requirement, tie *ties.Tie) (found Findings) {
	documented := lists.Filter(tie.Operations, func(o *ties.Operation) bool { return o.Documented != nil && !o.IsGenerated() })
	if documented == nil {
		return found
	}
	differ := func(at *pb.Location, name, format string, args ...any) {
		found.Differences = append(found.Differences, Difference{
			What: fmt.Sprintf(format, args...), Subjects: []string{r.Name, name}, Requirement: r, At: at, Stated: r.GetLocation(),
		})
	}
	parameters := lists.FlatMap(documented, queryOf)
	for _, match := range queryName().FindAllStringSubmatch(r.Wording(), -1) {
		name := strings.Join(match[1:], "")
		if found.Compared++; !slices.ContainsFunc(parameters, func(p parameter) bool { return p.name == name }) {
			differ(documented[0].At, name, "%s has the query parameter %s in the spec and not in the contract", documented[0].Route, name)
		}
	}
	for _, p := range lists.Filter(parameters, func(p parameter) bool { return p.byDefault.Exists() }) {
		if stated := defaultOf(p, parameters, r.Wording()); stated != "" {
			if found.Compared++; letters(stated) != letters(p.byDefault.Text()) {
				differ(p.byDefault.Location(), p.name, "%s defaults to %s in the contract and to %s in the spec", p.name, p.byDefault.Text(), stated)
			}
		}
	}
	return found
}

type parameter struct {
	name              string
	byDefault, values openapi.Value
}

func queryOf(o *ties.Operation) (all []parameter) {
	for _, written := range o.Documented.Parameters() {
		if schema := o.Contract.Lookup(written, "schema"); o.Contract.Lookup(written, "in").Text() == "query" {
			all = append(all, parameter{
				o.Contract.Lookup(written, "name").Text(), o.Contract.Lookup(schema, "default"), o.Contract.Lookup(schema, "enum"),
			})
		}
	}
	return all
}

// defaultOf gives the default that a text states for a parameter: the first that follows its name, before any other's name.
func defaultOf(p parameter, all []parameter, text string) string {
	for _, at := range statedDefault().FindAllStringSubmatchIndex(text, -1) {
		before, nearest, place := letters(text[:at[0]]), "", -1
		for _, other := range all {
			if end := strings.LastIndex(before, letters(other.name)); end >= 0 && (end > place || end == place && len(other.name) > len(nearest)) {
				nearest, place = other.name, end
			}
		}
		value := text[at[2]:at[3]]
		isOfItsSort := p.byDefault.IsNumber() && strings.Trim(value, "0123456789.") == "" || slices.Contains(p.values.IDs(), value)
		// In "page size", the parameter page is only a word.
		isNamed := nearest == p.name && (p.name != "page" || strings.HasSuffix(before, "page"))
		if isNamed && isOfItsSort {
			return value
		}
	}
	return ""
}
