package generate

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/infer/fields"
)

// policy is what a spec's domain rules and edge cases add to its operations.
type policy struct {
	security string
	// hasPrivileges says that the spec tells callers apart by what they may do.
	hasPrivileges bool
	// served has the entities that have operations of their own.
	served map[*pb.Entity]bool
	// known has the topics of the operations, and of their resources.
	known  map[topic]bool
	ofNoun map[string][]*operation
	// failures has the surest cause of each status.
	failures map[topic]map[int]failure
	// listings has under nil what holds for every list.
	listings map[*pb.Entity]*fields.Set
}

// topic is what a rule is about. An empty part stands for any.
type topic struct{ noun, verb string }

type failure struct {
	// A failure comes from a requirement, or from an edge case, which has no id.
	requirementID, edgeCase string
	confidence              pb.Confidence
	words                   english.Words
}

// reaches keeps a conflict from the operations that cannot meet it, where its text has named none by a verb.
// A repeated value comes from making or changing a thing, and any other conflict from acting on one that is there.
func (cause failure) reaches(op *operation, status int) bool {
	named := lists.Filter(cause.words, func(word english.Word) bool { return text.OneOf(word.Raw, "GET", "POST", "PUT", "PATCH", "DELETE") })
	switch {
	case named != nil:
		return slices.ContainsFunc(named, func(word english.Word) bool { return word.Raw == op.Method })
	case status != http.StatusConflict:
		return true
	case cause.words.Has("unique", "uniqueness", "duplicate", "duplicates", "same", "exists", "taken", "overlap", "overlaps", "overlapping"):
		return op.Kind == infer.Create || op.Kind == infer.Change || op.Kind == infer.SignUp
	}
	return op.Kind != infer.Create && !op.Kind.IsAuth()
}

func (op *operation) topic() topic {
	switch {
	case op.Kind.IsAuth():
		return topic{verb: string(op.Kind)}
	case op.Kind == infer.Act && len(op.Name) > 0:
		return topic{op.Resource.Head(), op.Name[0]}
	}
	return topic{op.Resource.Head(), string(op.Kind)}
}

func (job *featureJob) readPolicy() *policy {
	p := &policy{
		served: map[*pb.Entity]bool{}, known: map[topic]bool{}, failures: map[topic]map[int]failure{}, listings: map[*pb.Entity]*fields.Set{},
		ofNoun: map[string][]*operation{},
	}
	for _, op := range job.api.operations {
		p.ofNoun[op.topic().noun] = append(p.ofNoun[op.topic().noun], op)
		p.served[job.entities.Find(op.Resource)] = true
		p.known[op.topic()], p.known[topic{noun: op.topic().noun}] = true, true
	}
	for _, reading := range job.readings {
		p.hasPrivileges = p.hasPrivileges || slices.Contains(reading.ErrorStatuses, http.StatusForbidden) ||
			english.List("status.403").In(reading.Words) || reading.Words.Has("authorization", "authorisation", "role-based", "rbac")
		if !reading.NamesOperation() {
			p.security = cmp.Or(p.security, statedScheme(reading.Words))
			p.readRule(reading)
		}
	}
	if p.known[topic{verb: string(infer.SignIn)}] {
		p.security = cmp.Or(p.security, bearerScheme)
	}
	cases := lists.Map(job.Source.GetEdgeCases(), func(edge *pb.Passage) *pb.Requirement { return &pb.Requirement{Text: edge.GetText()} })
	for _, reading := range infer.ReadEach(&pb.Source{Entities: job.Source.GetEntities(), Requirements: cases}) {
		p.readEdgeCase(reading)
	}
	return p
}

func (p *policy) readRule(rule infer.Reading) {
	var entity *pb.Entity
	if len(rule.Entities) > 0 {
		entity = rule.Entities[0]
	}
	if entity != nil || rule.Words.Has("all", "every", "any", "each") &&
		rule.Words.Has("list", "lists", "collection", "collections", "endpoints") {
		p.listings[entity] = cmp.Or(p.listings[entity], &fields.Set{})
		readListing(p.listings[entity], rule.Words)
	}
	topics, cause := p.topicsOf(rule.Words), failure{requirementID: rule.GetId(), confidence: infer.High, words: rule.Words}
	statuses := rule.ErrorStatuses
	switch {
	case len(statuses) > 0:
		if len(topics) == 0 && entity == nil {
			topics = []topic{{}}
		}
	case english.List("sign.refusal").In(rule.Words):
		status, sure := infer.FailureStatus(rule.GetText())
		statuses, cause.confidence = []int{status}, max(sure, infer.Medium)
	case rule.Words.Has("unique", "uniqueness") && !rule.Words.Has("id", "identifier", "ids", "identifiers", "generate", "assign"):
		statuses, cause.confidence = []int{http.StatusConflict}, infer.Medium
		topics = slices.DeleteFunc(topics, func(about topic) bool { return about.noun == "" })
		for i := range topics {
			topics[i].verb = string(infer.Create)
		}
	}
	p.add(topics, statuses, cause)
}

// readEdgeCase takes the statuses that a case states, or else the one for its question, unless its answer is no failure.
func (p *policy) readEdgeCase(edge infer.Reading) {
	topics, cause := p.topicsOf(edge.Words), failure{edgeCase: edge.GetText(), confidence: infer.High, words: edge.Words}
	if len(edge.ErrorStatuses) > 0 {
		p.add(topics, edge.ErrorStatuses, cause)
		return
	}
	question, answer, asked := strings.Cut(edge.GetText(), "?")
	said := english.Split(answer)
	if !asked {
		said = edge.Words
	}
	refused := english.List("sign.refusal").In(said) || said.Has("error", "rejected", "refused", "denied", "blocked", "fails")
	status, sure := infer.FailureStatus(question)
	if status < http.StatusInternalServerError && sure != infer.Low && (refused || len(said) == 0 && sure == infer.High) {
		cause.confidence = infer.Medium
		p.add(p.topicsOf(english.Split(question)), []int{status}, cause)
	}
}

// topicsOf gives the first resource that the words name, with each of its operations whose verb they use.
func (p *policy) topicsOf(words english.Words) (topics []topic) {
	noun := ""
	for _, word := range words.Name() {
		// People are named as those who act far more often than as what is acted on.
		word = english.Singular(word)
		if p.known[topic{noun: word}] && (noun == "" || english.Actor.Has(noun)) {
			noun = word
		}
	}
	for i := range words {
		verb := words.VerbAt(i)
		if verb.Class == "" || english.Auxiliary.Has(words.At(i-1)) || words.Is(i-1, "already") || english.Singular(words.At(i)) == noun {
			continue // "is paid" is a state.
		}
		for _, about := range []topic{{noun, verb.Class}, {noun, verb.Base}, {verb: verb.Class}} {
			if p.known[about] && !slices.Contains(topics, about) {
				topics = append(topics, about)
			}
		}
	}
	if len(topics) == 0 && noun != "" {
		return []topic{{noun: noun}}
	}
	return topics
}

func (p *policy) add(topics []topic, statuses []int, cause failure) {
	for _, about := range topics {
		if p.failures[about] == nil {
			p.failures[about] = map[int]failure{}
		}
		for _, status := range statuses {
			if known, ok := p.failures[about][status]; !ok || cause.confidence < known.confidence {
				p.failures[about][status] = cause
			}
		}
	}
}

// mayGive lets a status that reaches no operation of a resource go to all that it suits, so that it is not lost.
func (p *policy) mayGive(cause failure, op *operation, status int) bool {
	return cause.reaches(op, status) || cause.confidence == infer.High && !slices.ContainsFunc(p.ofNoun[op.topic().noun],
		func(other *operation) bool { return suits(status, other.Route) && cause.reaches(other, status) })
}

func (p *policy) apply(op *operation, entity *pb.Entity) {
	own := op.topic()
	for _, about := range []topic{own, {noun: own.noun}, {}} {
		for _, status := range slices.Sorted(maps.Keys(p.failures[about])) {
			guardsAccess := status == http.StatusUnauthorized || status == http.StatusForbidden
			cause := p.failures[about][status]
			if op.responses[status] == nil && suits(status, op.Route) &&
				(about == own || (!guardsAccess || !op.precedesSignIn()) && p.mayGive(cause, op, status)) {
				op.fail(status, quote(cause.edgeCase), cause.requirementID, cause.confidence)
			}
		}
	}
	op.addListing(p.listings[entity])
	op.addListing(p.listings[nil])
}
