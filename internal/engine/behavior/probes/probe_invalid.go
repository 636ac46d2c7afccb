package probes

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// maxFaults bounds the requests of one probe.
const maxFaults = 16

// probeInvalid sends bodies that an operation's schema rejects, each with one fault.
func probeInvalid(s *script, op *operation) string {
	if op.body == nil || !schema.IsJSON(op.mediaType) || op.isLeft || op.isSafe() || op.isSignIn() || op.method == http.MethodDelete {
		return ""
	}
	r, w := op.resource, want{variant: 1}
	// Valid data must be taken first, or refusing the invalid would prove nothing.
	switch {
	case r != nil && r.create != nil:
		if made := s.own(r); op != r.create {
			w.earlier = append(fields{}, made.fields...)
		}
	case op.actsOnOwn():
		s.own(op.subject)
	default:
		s.send("require", op, s.body(op, want{label: s.label("good")}).text())
	}
	w.label = s.label("bad")
	for _, body := range append(faults(s.body(op, w)), `raw "{\"unfinished\": "`) {
		s.request(op, body)
		if op.creates() && op.method == http.MethodPost && r.remove != nil {
			s.removeIfMade(r)
		}
		s.say("require status != 401 or 403 or 429")
		s.say("expect status 4xx")
	}
	return op.Route() + " refuses input that its schema rejects: empty, malformed or out of range"
}

// removeIfMade cleans up after a creation that should have been refused.
func (s *script) removeIfMade(r *resource) {
	s.say("maybe save junk = created %s", literal(r.parameter))
	if !slices.ContainsFunc(s.steps, func(line string) bool { return strings.Contains(line, "{{junk}}") }) {
		kept := s.inUse[r]
		s.inUse[r] = &item{resource: r, id: "{{junk}}"}
		s.cleanUp(s.inUse[r])
		s.inUse[r] = kept
	}
}

// Servers rightly take "5" for 5, and some take 5 for "5", so the wrong types are ones that nothing converts.
var wrongTypes = map[string]string{
	"string": `{"not": "text"}`, "integer": `"not a number"`, "number": `"not a number"`, "boolean": `{"not": "true"}`,
}

// faults gives invalid forms of a valid body: the first of each kind, then the second, and so on.
func faults(valid *field) (bodies []string) {
	if valid.schema.Loose {
		return nil
	}
	var missing, outOfRange, mistyped []string
	record := valid.record()
	if slices.ContainsFunc(valid.fields, func(f field) bool { return f.required }) {
		bodies = append(bodies, "{}")
	}
	for i, f := range record {
		replaced := func(json string) string {
			changed := slices.Clone(record)
			changed[i].json = json
			return valid.with(changed)
		}
		// A server may fill in what has a default, and ignore what is its own.
		if f.required && f.schema.Default == nil && !f.ignored && len(record) > 1 && len(missing) < maxFaults {
			missing = append(missing, valid.with(slices.Delete(slices.Clone(record), i, i+1)))
		}
		if f.schema.Loose || f.ignored {
			continue
		}
		for _, json := range beyond(f.schema) {
			if len(outOfRange) < maxFaults {
				outOfRange = append(outOfRange, replaced(json))
			}
		}
		if wrong := wrongTypes[f.schema.Type]; wrong != "" && len(mistyped) < maxFaults {
			mistyped = append(mistyped, replaced(wrong))
		}
	}
	for i := range max(len(missing), len(outOfRange), len(mistyped)) {
		for _, kind := range [][]string{missing, outOfRange, mistyped} {
			if i < len(kind) && len(bodies) < maxFaults {
				bodies = append(bodies, kind[i])
			}
		}
	}
	return bodies
}

// beyond gives values of the right type that lie outside a schema's bounds.
func beyond(own *schema.Schema) (values []string) {
	const longest, farthest = 4000, 1e15
	if len(own.Enum) > 0 && own.Type == "string" {
		values = append(values, `"{{random.member}}"`)
	}
	if own.Minimum != nil && math.Abs(*own.Minimum) < farthest {
		values = append(values, formatNumber(*own.Minimum-1))
	}
	if own.Maximum != nil && math.Abs(*own.Maximum) < farthest {
		values = append(values, formatNumber(*own.Maximum+1))
	}
	if own.MinLength > 0 {
		values = append(values, `""`)
	}
	if own.MaxLength > 0 && own.MaxLength < longest {
		values = append(values, fmt.Sprintf(`"{{random.long:%d}}"`, own.MaxLength+1))
	}
	if own.MinItems > 0 {
		values = append(values, "[]")
	}
	return values
}
