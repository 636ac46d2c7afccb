package parity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/parity/shapes"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

// side is a party to an exchange, under its name in messages.
type side struct {
	name string
	shapes.Bodies
}

// flow is one body on its way from the side that writes it to the side that reads it.
type flow struct {
	what, writer, reader string
	// needed is the least need at which the reader cannot do without a field.
	needed   outline.Need
	compared map[[2]*outline.Class]bool
	report   func(rule check.Rule, field, message string)
}

// compare reports, at one place, where a caller's types and a server's disagree.
func (j *judge) compare(operation string, at *pb.Location, caller, server side, other *pb.Location, isGenerated bool) {
	report := func(rule check.Rule, field, message string) {
		if isGenerated {
			rule.Severity = check.Warning // Generation guesses a field's name and type from prose.
		}
		j.pass.Report(rule, &pb.Finding{
			Message: fmt.Sprintf("%s: %s.", operation, message), Remedy: "Make the types agree. The other side is at " + where(other) + ".",
			Subjects: []string{operation, field}, Location: at,
		})
	}
	flow{"request", caller.name, server.name, outline.Required, j.compared, report}.compare("", caller.Request, server.Request)
	// Something on the way may take a response out of its envelope.
	if sent := server.Response; sent != nil && caller.Response != nil && !isEnvelope(sent, caller.Response) {
		flow{"response", server.name, caller.name, outline.Expected, j.compared, report}.compare("", sent, caller.Response)
	}
}

func isEnvelope(sent, read *shapes.Shape) bool {
	return slices.ContainsFunc([]string{"data", "result"}, func(name string) bool { return sent.Has(name) != read.Has(name) })
}

func (f flow) compare(at string, written, read *shapes.Shape) {
	if written == nil || read == nil {
		return
	}
	if written.Kind != read.Kind {
		what := "the " + f.what
		if at != "" {
			what += "'s field " + at
		}
		f.report(fieldType, at, fmt.Sprintf("%s is of type %s for %s and %s for %s", what, written.Kind, f.writer, read.Kind, f.reader))
		return
	}
	if pair := [2]*outline.Class{written.Source, read.Source}; pair[0] != nil && pair[1] != nil {
		if f.compared[pair] {
			return
		}
		f.compared[pair] = true
	}
	f.compare(at+"[]", written.Item, read.Item)
	key := func(m shapes.Member) string {
		if read.FoldsCase {
			return strings.ToLower(m.Name)
		}
		return m.Name
	}
	given := map[string]*shapes.Shape{}
	for _, m := range slices.Backward(written.Fields) {
		given[key(m)] = m.Shape
	}
	for _, wanted := range read.Fields {
		name := strings.TrimPrefix(at+"."+wanted.Name, ".")
		if sent, isGiven := given[key(wanted)]; isGiven {
			f.compare(name, sent, wanted.Shape)
		} else if wanted.Need >= f.needed && !written.Open {
			f.report(fieldMissing, name, fmt.Sprintf("%s requires the field %s in the %s, and %s lacks it", f.reader, name, f.what, f.writer))
		}
	}
}
