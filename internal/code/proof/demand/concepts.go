package demand

import (
	"regexp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/relevance"
)

// Concept is a sort of rule, which specs and code each have their own words for.
type Concept struct {
	Name string
	// asked matches the words with which a text asks for it.
	asked func() *regexp.Regexp
	// signs are the words and marks of code that does it.
	signs string
	// IsCheck says that code does it by refusing. IsTold says that the refusal's message or status may be what tells it.
	IsCheck, IsTold bool
}

func asked(words string) func() *regexp.Regexp { return lazy.Regexp(`\b(?:` + words + `)\b`) }

// The concepts.
var (
	Required = &Concept{
		Name: "a check that a value is given", IsCheck: true,
		asked: asked(`required|mandatory|missing|(?:non-?)?empty|blank|omit\w*|lack\w*|absent|without (?:an?|any|\w+s)`),
		signs: `required require empty blank missing nonempty "" ! not None null nil undefined 0 1 typeof`,
	}
	Unique = &Concept{
		Name: "a check for what is there already", IsCheck: true, IsTold: true,
		asked: asked(`duplicat\w+|unique\w*|already|twice|taken`),
		signs: "duplicate dup unique exist already taken conflict integrity seen 409",
	}
	Absent = &Concept{
		Name: "a check that the thing exists", IsCheck: true, IsTold: true,
		asked: asked(`not found|(?:not|n't) exist|unknown|non-?existent|no such`),
		signs: "found unknown missing exist lookup KeyError 404",
	}
	Access = &Concept{
		Name: "a check of who asks", IsCheck: true, IsTold: true,
		asked: asked(`(?:un)?authenticat\w+|api[- ]key|bearer|credentials?|(?:logged|signed)[- ]in`),
		signs: "auth authenticate authorization unauthorized token key bearer credential login password 401",
	}
	Format = &Concept{
		Name: "a check of a value's form", IsCheck: true,
		asked: asked(`format|malformed|well-formed|pattern|(?:in)?valid (?:\w+ )?(?:e-?mail|url|uri|date|uuid|address)|one of|other than`),
		signs: "valid validate match fullmatch regex regexp re pattern parse format contain include has index prefix suffix start startswith " +
			"endswith test isdigit digit http scheme protocol enum literal allowed known in @ != !== #format",
	}
	Bound = &Concept{
		Name: "a comparison", IsCheck: true,
		asked: asked(`exceed\w*|(?:more|less|fewer|greater|longer|shorter|later|earlier|larger|smaller|higher|lower) than|at (?:most|least)|` +
			`(?:non-?)?negative|positive|insufficient|in the (?:past|future)|maximum|minimum|too \w+|outside|overlap\w*`),
		signs: "< > <= >= min max gt gte ge lt lte le before after positive negative nonnegative compare length len overlap",
	}
	Filter = &Concept{
		Name: "a filter",
		asked: asked(`filter\w*|search\w*|(?:returns?|lists?|shows?|includes?) ` +
			`only|only \w+(?: \w+){0,5} (?:is|are) (?:returned|listed|shown)`),
		signs: "filter where exclude #branch",
	}
	Hidden = &Concept{Name: "a filter", asked: asked(`exclud\w+|hid(?:e|es|den)`), signs: Filter.signs}
	Order  = &Concept{
		Name: "an order",
		asked: asked(`sort\w*|ordered (?:by|from)|ordering|in (?:\w+ ` +
			`){0,2}order|(?:a|de)scending|alphabetical\w*|chronological\w*|(?:\w+est|recent\w*(?: \w+)?) first`),
		signs: "sort sorted reverse reversed #order",
	}
	Default = &Concept{
		Name:  "a default",
		asked: asked(`default\w*|initial\w*|starts? (?:as|with|in|out)`),
		signs: "default #value #assignment",
	}
	Computed = &Concept{
		Name: "a computation",
		asked: asked(`calculat\w+|comput(?:e|es|ed|ing)|sum|average|multipl(?:y|ies|` +
			`ied)|(?:in|de)cre(?:as|ment)\w*|reduc\w+|deduct\w*|subtract\w*`),
		signs: "+ - * / sum reduce round floor ceil quantize mean add sub",
	}
	Rounded = &Concept{Name: "a rounding", asked: asked(`round(?:s|ed|ing)?`), signs: "round floor ceil quantize fixed trunc"}
	Trimmed = &Concept{Name: "a trimming", asked: asked(`trim\w*|strip\w*`), signs: "trim strip"}
	Cased   = &Concept{
		Name: "a change of case", signs: "lower upper fold casefold nocase ilike",
		asked: asked(`(?:lower|upper)[- ]?cas\w+|case-insensitive\w*|(?:ignoring|regardless of) (?:letter )?case`),
	}
	Page = &Concept{Name: "paging", asked: asked(`paginat\w+|paging|paged`), signs: "slice limit offset skip take page"}

	concepts = []*Concept{
		Required, Unique, Absent, Access, Format, Bound, Filter, Hidden, Order, Default, Computed, Rounded, Trimmed, Cased, Page,
	}
)

// IsIn reports whether some code has one of its signs.
func (c *Concept) IsIn(has func(sign string) bool) bool {
	return slices.ContainsFunc(strings.Fields(c.signs), func(sign string) bool {
		stems := relevance.Stems(sign)
		return has(sign) || sign[0] != '#' && len(stems) == 1 && has(stems[0])
	})
}

var (
	// harmless matches words of concepts where they ask for none.
	harmless = lazy.Regexp(`unique(?:,? \w+)? (?:id|identifier)|(?:an )?empty (?:list|array|body|result|response|collection)|json format|` +
		`(?:all|the) required \w+`)
	statedAsCheck = lazy.Regexp(`\b(?:must|shall|should) (?:be|have|contain)\b|\b(?:is|are) (?:required|mandatory)|\bensure`)
)

func (d *Demand) takeConcepts(lower string) {
	lower = harmless().ReplaceAllString(lower, " ")
	hasValue := slices.ContainsFunc(d.Needs, func(need Need) bool { return need.Numbers != nil })
	found := lists.Filter(concepts, func(c *Concept) bool { return c.asked().MatchString(lower) })
	mayCheck := d.Limits || statedAsCheck().MatchString(lower)
	for _, c := range found {
		switch {
		case c.IsCheck && !mayCheck && (c == Required || c == Format || c == Access || c == Absent): // It only tells which case is meant.
		case c == Bound && hasValue, c == Computed && hasValue: // The value says more.
		case c == Required && !d.Refuses && slices.Contains(found, Default):
		case (c == Required || c == Format || c == Absent) && slices.Contains(found, Access):
		case c == Required && (d.hasStatus(404) || d.hasStatus(401)), c == Absent && !d.hasStatus(404) && d.hasStatus(400):
		case c == Unique && hasValue: // "already has five"
		case (c == Filter || c == Order || c == Page) && d.Refuses && (len(found) > 1 || hasValue) && d.Success == 0 && !bothWays(lower):
		default:
			d.Limits, d.Needs = d.Limits || c.IsCheck, append(d.Needs, Need{Text: c.Name, Concept: c})
		}
	}
	if d.hasStatus(404) && !d.Has(Absent) && len(d.Needs) == 1 && missing().MatchString(lower) {
		d.Needs = append(d.Needs, Need{Text: Absent.Name, Concept: Absent})
	}
}

var missing = asked(`missing|absent|no \w+|not in`)

// bothWays reports whether a text goes on from what is done to what is refused, and is not only about a bad filter or order.
func bothWays(lower string) bool {
	at := refusal().FindStringIndex(lower)
	return at != nil && strings.HasSuffix(strings.TrimSuffix(strings.TrimSuffix(lower[:at[0]], "must "), "shall "), "and ")
}

func (d *Demand) hasStatus(status int) bool {
	return slices.ContainsFunc(d.Needs, func(need Need) bool { return need.Status == status })
}
