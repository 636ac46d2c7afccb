package probes

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// script is the steps of one clause, as they are written.
type script struct {
	*drafter
	steps []string
	// judged holds the operations whose requirements the clause cites.
	judged []*operation
	// inUse holds the item of each resource that paths and references mean. It is nil while that item is being made.
	inUse  map[*resource]*item
	labels map[string]int
	madeUp map[string]string
	// spans numbers the span of time of each label.
	spans map[string]int
	// invented says that the next request has an id that was made up, so a 404 may be right.
	invented bool
	// lacking says what must be supplied before the clause can run.
	lacking string
	// isUnwritable says that the steps could not be read again, so only what is lacking is written.
	isUnwritable bool
	values       int
}

// item is one thing of a resource.
type item struct {
	resource *resource
	// label names it in placeholders, and id is the placeholder of its id.
	label, id string
	fields    fields
}

func (d *drafter) newScript(judged ...*operation) *script {
	return &script{
		drafter: d, judged: judged,
		inUse: map[*resource]*item{}, labels: map[string]int{}, madeUp: map[string]string{}, spans: map[string]int{},
	}
}

// addClause appends the steps to the contract, under a text that cites the requirements behind what they judge.
func (s *script) addClause(kind pb.ClauseKind, text string) {
	var ids []string
	for _, op := range s.judged {
		if op != nil {
			ids = slices.Concat(ids, op.Model.GetRequirementIds(), strings.Fields(op.Model.GetInteractionId()))
		}
	}
	if len(ids) > 0 {
		slices.Sort(ids)
		text += " (" + strings.Join(slices.Compact(ids), ", ") + ")"
	}
	switch {
	case s.isUnwritable:
		s.steps = []string{"blocked " + literal(s.lacking+"; save the contract and write these steps by hand")}
	case s.lacking != "":
		s.steps = slices.Insert(s.steps, 0, "blocked "+literal(s.lacking+"; save the contract, put that in and delete this step"))
	}
	s.contract.Add(kind, text+".", s.steps...)
}

// startOver forgets the steps so far, so that a probe can try another way.
func (s *script) startOver() { *s = *s.newScript(s.judged...) }

func (s *script) newItem(r *resource) *item {
	label := s.label(r.singular)
	return &item{resource: r, label: label, id: "{{" + label + "}}"}
}

func (s *script) say(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if strings.Count(line, "{{") > step.MaxPlaceholders {
		s.giveUp("a step would pass the limit of %d placeholders", step.MaxPlaceholders)
	}
	s.steps = append(s.steps, line)
}

// giveUp blocks the one clause whose steps cannot be written, lest the whole contract be refused.
func (s *script) giveUp(format string, args ...any) {
	s.lacking, s.isUnwritable = fmt.Sprintf(format, args...), true
}

// verbatim gives a text of the document that has to stand in a step without quotes.
func (s *script) verbatim(text string) string {
	if strings.Contains(text+"{", "{{") || strings.HasSuffix(strings.TrimSpace(text), `\`) || strings.ContainsFunc(text, unicode.IsControl) {
		s.giveUp("%q cannot stand in a step", text)
	}
	return text
}

// parameterName gives the name of a header or a cookie.
func (s *script) parameterName(name string) string {
	if !httpguts.ValidHeaderFieldName(name) {
		s.giveUp("%q cannot be sent as a name", name)
	}
	return name
}

func (s *script) lack(format string, args ...any) {
	s.lacking = cmp.Or(s.lacking, fmt.Sprintf(format, args...))
}

// literal writes a value from the document as JSON in which no placeholder is read.
func literal(value any) string { return strings.ReplaceAll(step.Encode(value), "{{", `{\u007b`) }

// identifier keeps of a name what a placeholder may hold.
func identifier(words string) string {
	name := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return -1
	}, words)
	if name == "" || unicode.IsDigit(rune(name[0])) {
		name = "item" + name
	}
	return name
}

// label gives a name for placeholders that the clause has not used.
func (s *script) label(words string) string {
	name := identifier(words)
	s.labels[name]++
	return fmt.Sprintf("%s_%d", name, s.labels[name])
}

// itemOf gives an item of a resource: one that the clause has, a new one, or the first that is listed. It is nil if there is none.
func (s *script) itemOf(r *resource) *item {
	if known, asked := s.inUse[r]; asked || r == nil {
		return known
	}
	if r.create != nil {
		return s.create(r, "require", 0)
	}
	s.inUse[r] = nil
	if r.list != nil {
		first := s.newItem(r)
		s.send("require", r.list, "")
		s.say("save %s = first %s", first.label, literal(r.parameter))
		s.inUse[r] = first
	}
	return s.inUse[r]
}

// request writes a request whose body, if it has one, is JSON that may have to be sent in another form.
func (s *script) request(op *operation, body string) {
	address := s.address(op)
	mediaType := op.mediaType
	switch {
	case body == "" || strings.HasPrefix(body, "raw "):
	case strings.Contains(mediaType, "urlencoded"):
		body = "form " + body
	case strings.HasPrefix(mediaType, "multipart/"):
		body = "multipart " + body
	case !schema.IsJSON(mediaType) && mediaType != "*/*":
		s.lack("%s takes %s, which needs a fixture", op.Route(), mediaType)
	}
	needsVersion := slices.ContainsFunc(op.parameters, func(p parameter) bool {
		return text.Fold(p.name) == "ifmatch" && (p.required || op.documents("428"))
	})
	if needsVersion && op.method != http.MethodGet && op.resource != nil && op.resource.read != nil && !op.creates() {
		s.say("GET %s", s.address(op.resource.read))
		s.say("save version = header ETag")
		s.say("header If-Match: {{version}}")
		defer s.say("header If-Match:")
	}
	if body != "" && schema.IsJSON(mediaType) && mediaType != "application/json" && !strings.Contains(mediaType, "*") {
		s.say("header Content-Type: %s", s.verbatim(mediaType))
		defer s.say("header Content-Type:")
	}
	s.say("%s", strings.TrimSpace(op.method+" "+address+" "+body))
}

// send writes a request that should succeed. The verb is expect where that is being judged, and require where it only prepares.
func (s *script) send(verb string, op *operation, body string) {
	s.request(op, body)
	if s.invented {
		s.say("require status != 404")
	}
	s.invented = false
	s.say("%s success", verb)
}
