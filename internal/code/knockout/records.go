package knockout

import (
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// ofRecord keeps a record's keys, and the values that are always the same. An empty record would crash a test
// that reads a key, and a test that only believes {"saved": true} would then seem to notice.
func (u Untyped) ofRecord(function, record *syntax.Node, depth int) string {
	var entries []string
	for _, entry := range record.All() {
		key, value := entry.Part(syntax.Key), entry.Part(syntax.Value)
		if entry.IsA(syntax.Shorthand) {
			key, value = entry, firstValue(function, entry.Text)
		}
		lead := key.String() + ": "
		if key != nil && strings.HasPrefix(strings.TrimSpace(strings.TrimPrefix(entry.Text, key.Text)), "=>") {
			lead = key.Text + " => "
		}
		switch constants := u.of(function, value, depth+1); {
		case !key.IsA(syntax.String, syntax.Property, syntax.Shorthand, syntax.Literal):
		case key != entry && value.IsA(syntax.Boolean, syntax.Number, syntax.Null, syntax.String) && value.Child(syntax.Interpolation) == nil:
			entries = append(entries, lead+value.Text)
		case constants == nil:
			entries = append(entries, lead+OddNumber)
		default:
			entries = append(entries, lead+constants[len(constants)-1])
		}
	}
	if !strings.HasPrefix(record.Text, "{") { // An array of PHP.
		return "[" + strings.Join(entries, ", ") + "]"
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

// declaredInFile finds the function that a call names, if the same file declares it at its top.
func declaredInFile(call *syntax.Node) *syntax.Node {
	root := call
	for root.Parent != nil {
		root = root.Parent
	}
	for _, declared := range root.All() {
		if declared.IsA(syntax.Export) {
			declared = declared.Last()
		}
		if declared.IsA(syntax.Routine) && declared.Part(syntax.Name).String() == call.Part(syntax.Callee).String() && !Yields(declared) {
			return declared
		}
	}
	return nil
}
