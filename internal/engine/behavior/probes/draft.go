// Package probes plans a behavior contract from an OpenAPI document: a clause for each operation, and anti-cheat probes for each
// resource. Package script says how to write a probe, and Draft takes those of other packages.
package probes

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// Plan is a contract as it stands before anything is sent. Its list of clauses is final, and their steps are a first guess.
type Plan struct {
	*behaviordoc.Contract
	writer *script.Writer
	// writers holds, by a clause's id, what writes its steps and gives its text.
	writers map[string]func(*script.Script) string
}

// Draft plans the contract, with the probes of other packages after its own. The error is a refusal.
func Draft(
	document *openapi.Document, request *pb.ValidateBehaviorRequest, seed int64, today time.Time, others ...func(*model.API) []script.Probe,
) (*Plan, error) {
	if !strings.HasPrefix(document.Root.Get("openapi").Text(), "3") || len(document.Operations) == 0 {
		return nil, refusal.In(refusal.DocumentMalformed, request.GetOpenapi().GetPath(),
			"is no OpenAPI 3 document, or Swagger 2.0 one, with operations")
	}
	if len(document.Dangling) > 0 && document.Dangling[0].Operation != nil {
		return nil, refusal.At(refusal.DocumentMalformed, document.Dangling[0].Ref.Location(),
			"the reference leads nowhere: %s", document.Dangling[0].Cause)
	}
	if request.GetUrl() == "" {
		return nil, refusal.Invalid("give --url, the URL at which the API answers; the document's own servers are never called unasked")
	}
	title := cmp.Or(document.Root.Get("info", "title").Text(), "the API")
	variable := request.GetAuthEnv()
	if isName, _ := regexp.MatchString(`^(?:[A-Za-z_]\w*)?$`, variable); !isName {
		return nil, refusal.Invalid("--auth-env takes the name of an environment variable, not its value")
	}
	p := &Plan{writer: script.NewWriter(model.Read(document, request), seed, today), writers: map[string]func(*script.Script) string{}}
	p.Contract = &behaviordoc.Contract{
		Title:   "Behavior of " + title,
		Goal:    "Each operation does what the OpenAPI document says, and what is stored is really there.",
		OpenAPI: request.GetOpenapi().GetPath(),
		Target:  &pb.Target{Type: pb.TargetType_TARGET_TYPE_API, Url: request.GetUrl(), Launch: request.GetLaunch()},
	}
	p.Variables = strings.Fields(variable)
	p.addContainers()
	p.addOperations()
	p.addProbes(lists.FlatMap(others, func(probesOf func(*model.API) []script.Probe) []script.Probe { return probesOf(p.writer.API) }))
	p.add(pb.ClauseKind_CLAUSE_KIND_SETUP, setUp) // Only now is it known how many users the clauses need.
	if last := len(p.Clauses) - 1; p.Clauses[last].GetKind() == pb.ClauseKind_CLAUSE_KIND_SETUP {
		p.Clauses = slices.Concat(p.Clauses[last:], p.Clauses[:last])
	}
	p.writer.EndPlanning()
	return p, nil
}

func setUp(s *script.Script) string {
	if s.SetUp(); s.Accounts != nil {
		s.Judges(s.SignUp, s.SignIn)
	}
	switch {
	case s.Given != nil && s.Accounts != nil:
		return "Send the credential, and sign up as a new user if the API allows it"
	case s.Given != nil:
		return "Send the credential with every request"
	case s.Accounts != nil:
		return "Sign up as a new user, and sign in"
	}
	return ""
}

// addContainers comes first, since the other clauses work under what it makes.
func (p *Plan) addContainers() {
	for _, r := range p.writer.Containers() {
		p.add(pb.ClauseKind_CLAUSE_KIND_BEHAVIOR, func(s *script.Script) string {
			if s.Judges(r.Create, r.Read); !s.Share(r) {
				return ""
			}
			return behaviordoc.Named("behavior-shared", r.Create.Route(), "A new "+r.Singular+", under which later clauses work, reads back")
		})
	}
}

// add plans a clause, under a text that cites the requirements behind what it judges.
func (p *Plan) add(kind pb.ClauseKind, write func(*script.Script) string) {
	s := p.writer.New(nil)
	text := write(s)
	if text == "" {
		return
	}
	if ids := s.Cited(); len(ids) > 0 {
		text += " (" + strings.Join(ids, ", ") + ")"
	}
	p.writers[p.Add(kind, text+".", s.Steps()...).GetId()] = write
}

// Writes reports whether a clause is one of the plan's. The plan may be nil.
func (p *Plan) Writes(id string) bool { return p != nil && p.writers[id] != nil }

// Steps writes a clause's steps anew, from all that the run has learnt, and sends nothing.
func (p *Plan) Steps(id string) []string {
	s := p.writer.New(nil)
	p.write(id, s)
	return s.Steps()
}

// Perform writes a clause's steps on a stage. If what others left may have kept it from passing, the clause is written once more, on
// a second stage and with items of its own.
func (p *Plan) Perform(id string, newStage func() script.Stage) {
	s := p.writer.New(newStage())
	for p.write(id, s); s.Doubts(); p.write(id, s) {
		s = s.Alone(newStage())
	}
}

func (p *Plan) write(id string, s *script.Script) {
	if p.writers[id](s) == "" {
		s.NotShown("it does not apply to what the API turned out to take")
	}
}
