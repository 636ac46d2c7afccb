package fields

import (
	"math"
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// bound reads limits such as "between 1 and 99" and "at most 200 characters".
func (f *Field) bound(words english.Words) {
	for i := range words {
		low, high, above, end := limitsAt(words, i)
		if low == nil && high == nil || !f.measures(words.From(end), i == 0 && words.Is(0, "min", "max")) ||
			!f.IsNumeric() && (!isCount(low) || !isCount(high)) {
			continue
		}
		if low != nil {
			f.Min, f.AboveMin = low, above
		}
		if high != nil {
			f.Max = high
		}
	}
	if f.Min != nil && f.Max != nil && *f.Min > *f.Max {
		f.Min, f.Max = nil, nil
	}
}

func isCount(limit *float64) bool {
	return limit == nil || *limit >= 0 && *limit < math.MaxInt32 && *limit == math.Trunc(*limit)
}

// measures reports whether the unit after a limit is the one that the field is bounded in.
// A bare limit, "max 80", needs none.
func (f *Field) measures(after english.Words, bare bool) bool {
	unit := english.Singular(after.At(0))
	switch {
	case f.List:
		return !english.IsContent(unit) || unit == "item" ||
			after.First(maxNameWords).Name().Has(f.Name.Head(), english.Singular(f.Name.Head()))
	case f.IsNumeric():
		return unit != "character" && unit != "digit" && unit != "decimal" && !english.List("scale").Has(unit)
	}
	return f.Type == "string" && f.Entity == nil && (unit == "character" || unit == "char" || len(after) == 0 && f.Format == "" && bare)
}

// limitsAt reads the limit that starts at i, and gives the index after it.
func limitsAt(words english.Words, i int) (low, high *float64, above bool, end int) {
	zero := 0.0
	negated := words.Is(i-1, "not", "no", "never", "cannot") || words.Is(i-1, "be") && words.Is(i-2, "not", "never", "cannot")
	switch word := words.At(i); {
	case isRange(word):
		from, to, _ := strings.Cut(word, "-")
		return number(from), number(to), false, i + 1
	case word == "between" || word == "from":
		from, next := signed(words, i+1)
		if to, end := signed(words, next+1); from != nil && to != nil && words.Is(next, "and", "to") {
			return from, to, false, end
		}
	case number(word) != nil && words.Is(i+1, "to", "–") && number(words.At(i+2)) != nil && !words.Is(i-1, "-"):
		return number(word), number(words.At(i + 2)), false, i + 3
	case words.Is(i, "least", "min", "minimum"):
		low, end = signed(words, i+1)
	case words.Is(i, "most", "max", "maximum", "up") || word == "limited" || negated && words.Is(i, "exceed", "more", "longer", "greater"):
		high, end = signed(words, i+1)
	case !negated && word == "greater" && words.Is(i+1, "than"):
		low, end = signed(words, i+1)
		above = !words.Is(i+2, "or")
	case word == "positive" && !negated:
		return &zero, nil, true, len(words)
	case word == "non-negative" || word == "negative" && negated:
		return &zero, nil, false, len(words)
	}
	return low, high, above, end
}

func signed(words english.Words, i int) (*float64, int) {
	i = words.Skip(i, "of", "to", "than", ":", "length", "or", "equal", "$")
	if value := number(words.At(i + 1)); value != nil && words.Is(i, "-") {
		*value = -*value
		return value, i + 2
	}
	return number(words.At(i)), i + 1
}
