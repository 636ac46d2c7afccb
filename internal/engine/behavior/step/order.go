package step

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/base/lazy"
)

// readOrder reads a test of a list's order, or gives nil.
func readOrder(s *Scanner) test {
	switch {
	case s.Take("is ascending"):
		return inOrder("ascend", 1)
	case s.Take("is descending"):
		return inOrder("descend", -1)
	case s.Take("is sorted"):
		return inOrder("ascend or descend", 1, -1)
	}
	return nil
}

// inOrder passes over nulls, which may stand at either end.
func inOrder(wanted string, signs ...int) test {
	return func(_ *Scene, value any) (bool, string, error) {
		items, _ := value.([]any)
		items = slices.DeleteFunc(slices.Clone(items), func(item any) bool { return item == nil || item == "" })
		if len(items) < 2 {
			return false, wanted, fmt.Errorf("it takes a list of two values to %s", wanted)
		}
		return slices.ContainsFunc(signs, func(sign int) bool {
			for i := 1; i < len(items); i++ {
				if Order(items[i-1], items[i]) == sign {
					return false
				}
			}
			return true
		}), wanted, nil
	}
}

var plainStart = lazy.Regexp(`^[A-Za-z0-9]*`)

// Order compares two numbers, times or texts. It gives 0 also where honest collations disagree: over case, accents, marks and digits.
func Order(a, b any) int {
	x, isNumberA := Number(a)
	y, isNumberB := Number(b)
	if isNumberA && isNumberB {
		return x.Cmp(y)
	}
	first, second := Text(a), Text(b)
	if from, err := time.Parse(time.RFC3339Nano, first); err == nil {
		if to, err := time.Parse(time.RFC3339Nano, second); err == nil {
			return from.Compare(to)
		}
	}
	first, second = plainStart().FindString(first), plainStart().FindString(second)
	for i := range min(len(first), len(second)) {
		if p, q := first[i:i+1], second[i:i+1]; p != q {
			if order := cmp.Compare(p, q); order == cmp.Compare(strings.ToLower(p), strings.ToLower(q)) && p > "9" && q > "9" {
				return order
			}
			break
		}
	}
	return 0
}
