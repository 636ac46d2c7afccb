package ordered_test

import (
	"testing"

	"github.com/specreferee/referee/internal/engine/generate/ordered"
)

func sample() *ordered.Map {
	m := ordered.Of("z", "old").Set("200", []string{"NO", "1.0", "0.1.0", "~", "", "a: <b>"}).SetIf(false, "absent", 1).Merge(nil)
	m.Child("on").Set("max", 1e6).Set("flag", true)
	return m.Merge(ordered.Of("z", 2).Set("list", []*ordered.Map{{}}))
}

func TestYAML(t *testing.T) {
	const want = `z: 2
"200": ["NO", "1.0", 0.1.0, "~", "", 'a: <b>']
"on":
  max: 1000000
  flag: true
list:
  - {}
`
	if got, err := sample().YAML(); got != want || err != nil {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestJSON(t *testing.T) {
	const want = "{\n  \"z\": \"<b>\",\n  \"a\": {\n    \"max\": 1000000\n  }\n}\n"
	if got, err := ordered.Of("z", "<b>").Set("a", ordered.Of("max", 1e6)).JSON(); got != want || err != nil {
		t.Errorf("%v\n%s", err, got)
	}
}
