package lists

import (
	"reflect"
	"strings"
	"testing"
)

func TestEachStep(t *testing.T) {
	items, none := []string{"a", "b c", "d e"}, []string{}
	hasSpace := func(s string) bool { return strings.Contains(s, " ") }
	for name, c := range map[string]struct{ got, want any }{
		"Map":            {Map(items, strings.ToUpper), []string{"A", "B C", "D E"}},
		"Map of none":    {Map(none, strings.ToUpper), []string(nil)},
		"FlatMap":        {FlatMap(items, strings.Fields), []string{"a", "b", "c", "d", "e"}},
		"Filter":         {Filter(items, hasSpace), []string{"b c", "d e"}},
		"Filter to none": {Filter(items[:1], hasSpace), []string(nil)},
		"Find":           {Find(items, hasSpace), "b c"},
		"Find none":      {Find(none, hasSpace), ""},
		"Count":          {Count(items, hasSpace), 2},
		"Set":            {Set(items[:1]), map[string]bool{"a": true}},
		"the input":      {items, []string{"a", "b c", "d e"}},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("%s: got %#v, want %#v", name, c.got, c.want)
		}
	}
}
