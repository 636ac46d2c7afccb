package yamltree_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/yamltree"
)

// plain gives a tree as encoding/json would, and checks what Parse promises of every node.
func plain(t *testing.T, node *yamltree.Node, lines, depth int) any {
	t.Helper()
	if node.Line < 1 || int(node.Line) > lines+1 || depth > yamltree.MaxDepth {
		t.Fatalf("%+v at depth %d, in %d lines", node, depth, lines)
	}
	mapping, list := map[string]any{}, []any{}
	for key, value := range node.Pairs() {
		mapping[key.Value] = plain(t, value, lines, depth+1)
	}
	for _, item := range node.Items() {
		list = append(list, plain(t, item, lines, depth+1))
	}
	switch truth, isBool := node.Bool(); {
	case node.IsMap():
		return mapping
	case node.IsList():
		return list
	case node.IsNull():
		return nil
	case node.IsNumber():
		return json.Number(node.Value)
	case isBool:
		return truth
	}
	return node.Value
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		clean, `{"a": [1, -2e3, true, null, {"b\n": "\ud83d\ude00"}]}`, "a: &a {x: 1}\nb: {<<: [*a], y: *a}\nc: |\n  d\n", "a：1\nb:\n\tc: 2",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.Contains(text, "\r") {
			return // Decoding has removed both.
		}
		if strings.Count(yamltree.Mend(text), "\n") != strings.Count(text, "\n") {
			t.Error("mending moved a line")
		}
		root, err := yamltree.Parse(t.Context(), "f", text)
		if _, isRefusal := errors.AsType[*refusal.Error](err); err != nil && !isRefusal {
			t.Fatal(err)
		}
		if root == nil {
			return
		}
		got := plain(t, root, 1+len(text)-len(strings.Map(dropBreaks, text)), 0)
		var want map[string]any
		decoder := json.NewDecoder(strings.NewReader(text))
		if decoder.UseNumber(); json.Valid([]byte(text)) && decoder.Decode(&want) == nil && want != nil && !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, where encoding/json reads %v", got, want)
		}
	})
}

// dropBreaks removes what the YAML library takes for the end of a line.
func dropBreaks(r rune) rune {
	if strings.ContainsRune("\n\u0085\u2028\u2029", r) {
		return -1
	}
	return r
}
