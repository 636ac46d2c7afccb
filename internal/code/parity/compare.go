package parity

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

// side is a party to an exchange, under its name in messages.
type side struct {
	name string
	bodies
}

// flow is one body on its way from the side that writes it to the side that reads it.
type flow struct {
	what, writer, reader string
	// needed is the least need at which the reader cannot do without a field.
	needed   need
	compared map[[2]*class]bool
	report   func(rule check.Rule, field, message string)
}

// compare reports, at one place, where a caller's types and a server's disagree.
func (j *judge) compare(operation string, at *pb.Location, caller, server side, other *pb.Location) {
	report := func(rule check.Rule, field, message string) {
		j.pass.Report(rule, &pb.Finding{
			Message: fmt.Sprintf("%s: %s.", operation, message), Remedy: "Make the types agree. The other side is at " + where(other) + ".",
			Subjects: []string{operation, field}, Location: at,
		})
	}
	flow{"request", caller.name, server.name, required, j.compared, report}.compare("", caller.request, server.request)
	// Something on the way may take a response out of its envelope.
	if sent := server.response; sent != nil && caller.response != nil && !isEnvelope(sent, caller.response) {
		flow{"response", server.name, caller.name, expected, j.compared, report}.compare("", sent, caller.response)
	}
}

func isEnvelope(sent, read *shape) bool {
	return slices.ContainsFunc([]string{"data", "result"}, func(name string) bool { return sent.has(name) != read.has(name) })
}

func (f flow) compare(at string, written, read *shape) {
	if written == nil || read == nil {
		return
	}
	if written.kind != read.kind {
		what := "the " + f.what
		if at != "" {
			what += "'s field " + at
		}
		f.report(fieldType, at, fmt.Sprintf("%s is of type %s for %s and %s for %s", what, written.kind, f.writer, read.kind, f.reader))
		return
	}
	if pair := [2]*class{written.source, read.source}; pair[0] != nil && pair[1] != nil {
		if f.compared[pair] {
			return
		}
		f.compared[pair] = true
	}
	f.compare(at+"[]", written.item, read.item)
	key := func(m member) string {
		if read.foldsCase {
			return strings.ToLower(m.name)
		}
		return m.name
	}
	given := map[string]*shape{}
	for _, m := range slices.Backward(written.fields) {
		given[key(m)] = m.shape
	}
	for _, wanted := range read.fields {
		name := strings.TrimPrefix(at+"."+wanted.name, ".")
		if sent, isGiven := given[key(wanted)]; isGiven {
			f.compare(name, sent, wanted.shape)
		} else if wanted.need >= f.needed && !written.open {
			f.report(fieldMissing, name, fmt.Sprintf("%s requires the field %s in the %s, and %s lacks it", f.reader, name, f.what, f.writer))
		}
	}
}
