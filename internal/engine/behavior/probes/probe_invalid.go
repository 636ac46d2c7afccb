package probes

import (
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/script"
)

// maxFaults bounds the requests of one probe.
const maxFaults = 16

// probeInvalid sends bodies that an operation's schema rejects, each with one fault.
func probeInvalid(s *script.Script, op *model.Operation) string {
	if op.Body == nil || !schema.IsJSON(op.MediaType) || op.IsSafe() || op.IsSignIn() || op.IsSignOut() || op.Method == http.MethodDelete {
		return ""
	}
	// Valid data must be taken first, or refusing the invalid would prove nothing.
	c := script.Call{Op: op, MayPrepare: true}
	switch {
	case op == s.SignUp && s.HasUsers():
		s.Create(script.Require, c) // Signing in reads it back.
	case op.Creates():
		s.ReadBack(script.Require, s.Create(script.Require, c), op)
	case op.Updates():
		s.Update(script.Require, c)
	default:
		s.Require(c)
		if s.CanMake(op.Subject) && op.Method == http.MethodPost {
			s.Another(op.Subject) // An action may be allowed only once.
		}
	}
	if op == s.SignUp && !op.Lesson.NeedsGiven {
		s.As(s.Nobody())
	}
	c.Variant = 1
	for _, bad := range append(faults(op, s.Draft(c)), script.Call{Body: `raw "{\"unfinished\": "`}) {
		bad.Op = op
		s.Request(bad)
		s.Say("require status != 401 or 403 or 429")
		s.Say("expect status 4xx")
	}
	return op.Route() + " refuses input that its schema rejects: empty, malformed or out of range"
}

// Servers rightly take "5" for 5, and some take 5 for "5", so the wrong types are ones that nothing converts.
var wrongTypes = map[string]string{
	"string": `{"not": "text"}`, "integer": `"not a number"`, "number": `"not a number"`, "boolean": `{"not": "true"}`,
}

// faults gives invalid forms of a valid body: the first of each kind, then the second, and so on.
func faults(op *model.Operation, record script.Fields) (bodies []script.Call) {
	if op.Body.Loose {
		return nil
	}
	var missing, outOfRange, mistyped []script.Call
	if slices.ContainsFunc(record, func(f script.Field) bool { return f.Required }) && (op.Envelope == "" || op.Body.Requires(op.Envelope)) {
		bodies = append(bodies, script.Call{Body: "{}"})
	}
	for i, f := range record {
		replaced := func(json string) script.Call {
			changed := slices.Clone(record)
			changed[i].JSON = json
			return script.Call{Record: changed}
		}
		// A server may fill in what has a default, and ignore what is its own.
		if f.Required && f.Schema.Default == nil && !f.Ignored && len(record) > 1 && len(missing) < maxFaults {
			missing = append(missing, script.Call{Record: slices.Delete(slices.Clone(record), i, i+1)})
		}
		if f.Schema.Loose || f.Ignored {
			continue
		}
		for _, json := range beyond(f.Schema) {
			if len(outOfRange) < maxFaults {
				outOfRange = append(outOfRange, replaced(json))
			}
		}
		if wrong := wrongTypes[f.Schema.Type]; wrong != "" && len(mistyped) < maxFaults {
			mistyped = append(mistyped, replaced(wrong))
		}
	}
	return inTurn(bodies, missing, outOfRange, mistyped)
}

// inTurn adds one of each kind to some bodies, and again, until there are enough.
func inTurn(bodies []script.Call, kinds ...[]script.Call) []script.Call {
	for i := range maxFaults {
		for _, kind := range kinds {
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
		values = append(values, script.Literal(*own.Minimum-1))
	}
	if own.Maximum != nil && math.Abs(*own.Maximum) < farthest {
		values = append(values, script.Literal(*own.Maximum+1))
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
