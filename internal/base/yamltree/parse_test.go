package yamltree_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/yamltree"
)

func parse(t *testing.T, text string) *yamltree.Node {
	t.Helper()
	root, err := yamltree.Parse(t.Context(), "f", text)
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestScalarsFollowYAML12InBothSyntaxes(t *testing.T) {
	for text, want := range map[string]string{
		"a: yes":                    `the string "yes"`,
		"a: 2026-03-09":             `the string "2026-03-09"`,
		"a: 1.0\n---\n":             "the number 1.0",
		"a:":                        "empty",
		"{a: [1]}":                  "a list",
		`{"a": "\ud83d\ude00\/\""}`: `the string "😀/\""`,
		`{"a":-1e3}`:                "the number -1e3",
		"{\n\t\"a\": false}":        "false",
		`{"a": null}`:               "empty",
		`{"a": {}}`:                 "a mapping",
	} {
		if got := parse(t, text).Get("a").Describe(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestPositionsCountCharacters(t *testing.T) {
	for _, text := range []string{"{\n \"é\": [0, 17]}", "# c\né:       [17]"} {
		for _, item := range parse(t, text).Get("é").Items() {
			if number, _ := item.Int(); number == 17 && refusal.Place(item.Location("f")) != "f:2:11" {
				t.Errorf("%q: 17 is at %v", text, item.Location("f"))
			}
		}
	}
}

func TestAliasesAndMergesAreFlattened(t *testing.T) {
	root := parse(t, "a: &a {x: 1, y: true}\nb: &b {z: 3, y: 9}\nc: {x: 0, <<: [*a, *b]}\nd: *a")
	y, isBool := root.Get("c", "y").Bool()
	if c := root.Get("c"); c.Len() != 3 || c.Get("x").Text() != "0" || !y || !isBool || root.Get("d", "x").Text() != "1" {
		t.Errorf("c has %d keys, x = %s", c.Len(), c.Get("x").Text())
	}
}

func aliasBomb() string {
	text := "a0: &a0 [x, x]\n"
	for i := 1; i < 70; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	return text
}

func TestRefusalsNameThePlaceAndCause(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for _, c := range []struct{ path, text, want string }{
		{"f", "a: 1\nb: [x\nc: 2", "f:3:2: not valid YAML"},
		{"f", "a: 1\nb:\n  c: 1\n  c: 2", `f:4:3: not valid YAML or JSON: the key "c" is repeated; it first appears on line 3`},
		{"f", `{"a": 1, "a": 2}`, `f:1:10: not valid YAML or JSON: the key "a" is repeated`},
		{"f.json", "{\n \"a\": 1,\n}", "f.json:3:1: not valid JSON"},
		{"f", "a: 1\n---\nb: 2", "second YAML document"},
		{"f", "a: &a [*a]", "inside the value"},
		{"f", "a: {{name}}", "a key is a mapping"},
		{"f", "<<: 1", "only mappings"},
		{"f", aliasBomb(), "aliases expand past the limit"},
		{"f", "a: " + nested(5000), "limit of 200 levels"},
		{"f", `{"a": ` + nested(200) + "}", "limit of 200 levels"},
		{"f", `{"a": ` + nested(50000) + "}", "limit of 200 levels"},
		{"f", "a: &a " + nested(150) + "\nb: " + strings.Replace(nested(150), "[]", "[*a]", 1), "limit of 200 levels"},
	} {
		_, err := yamltree.Parse(t.Context(), c.path, c.text)
		if _, refused := errors.AsType[*refusal.Error](err); !refused || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %q", c.text, err, c.want)
		}
	}
	if parse(t, "a: "+nested(199)) == nil {
		t.Error("200 levels are within the limit")
	}
}

func TestCancelledParseIsNoRefusal(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := yamltree.Parse(ctx, "f", "a: 1"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
