package infer_test

import (
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/rank"
)

// longSpec builds a spec that is mostly rules. A text that starts with "When " is a scenario's step.
func longSpec(title, entities string, texts ...string) *pb.Source {
	src := &pb.Source{Title: title}
	for name := range strings.SplitSeq(entities, ", ") {
		name, description, _ := strings.Cut(name, ": ")
		src.Entities = append(src.Entities, &pb.Entity{Name: name, Description: description})
	}
	for _, text := range slices.Concat(texts, slices.Repeat([]string{"Times MUST be in UTC"}, 8)) {
		if step, ok := strings.CutPrefix(text, "When "); ok {
			src.Scenarios = append(src.Scenarios, &pb.Scenario{Steps: []*pb.ScenarioStep{{Keyword: pb.StepKeyword_STEP_KEYWORD_WHEN, Text: step}}})
		} else {
			src.Requirements = append(src.Requirements, &pb.Requirement{Text: text})
		}
	}
	return src
}

// Weights that stand for a model that believes everything, nothing, or is torn. Tests of the fitted ones would lock in their score.
var (
	believing = rank.Model{infer.NounGroup: 9, infer.StandardGroup: 9, infer.ActionGroup: 9, infer.CustomGroup: 9}
	doubting  = rank.Model{infer.NounGroup: -9, infer.CustomGroup: -9}
)

// outcome lists a spec's routes in order, with "+" before the implied ones and "?" before the questions.
func outcome(model rank.Model, src *pb.Source) string {
	var names []string
	for _, reading := range infer.ReadBy(model, src) {
		for _, route := range reading.Routes {
			names = append(names, map[bool]string{true: "+"}[route.Implied]+route.Method+" "+route.Path)
		}
		for _, route := range reading.Questions {
			names = append(names, "?"+route.Method+" "+route.Path)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

func TestWhatIsProposed(t *testing.T) {
	for want, src := range map[string]*pb.Source{
		"+DELETE /invoices/{id}":       longSpec("", "Invoice", "An invoice MUST have a total"),
		"+POST /invoices/{id}/approve": longSpec("", "Invoice", "System MUST support approval of invoices"),
		"+POST /invoices/{id}/archive": longSpec("", "Invoice", "Invoices can be renamed or archived"),
		"+POST /receipts/{id}/sign":    longSpec("", "Receipt", "A receipt MUST have a total", "When the clerk signs a receipt"),
		"+GET /venues/search":          longSpec("", "Venue", "System MUST provide search for venues"),
		"+GET /bookings/{id}":          longSpec("", "Booking Record", "Bookings MUST have a date"),
		"+GET /stages":                 longSpec("", "Venue", "Stages MUST be lit", "Stages MUST be dry"),
		"+GET /email-preferences":      longSpec("", "Email Preference", "Users can change their email preferences"),
		"+GET /v1/cards":               longSpec("", "Card", "Expose GET /v1/cards/{id}"),
		"+GET /ready":                  longSpec("", "Member", "System MUST report its readiness"),
		"+POST /auth/refresh":          longSpec("", "Member", "Members can sign in", "A refresh token MUST last a week"),
	} {
		if got := outcome(believing, src); !slices.Contains(strings.Split(got, ", "), want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestWhatNoModelAdds(t *testing.T) {
	for name, src := range map[string]*pb.Source{
		"no caller": longSpec("", "Invoice", "System MUST NOT support invoice deletion", "System MUST automatically create invoices",
			"The UI MUST list invoices"),
		"a sign-up with no sign-in": longSpec("", "Tool", "Registration MUST be quick"),
		"a command": longSpec("", "Recipe", "Users can create recipes", "The command MUST print recipes to stdout",
			"The CLI MUST accept `--json`", "When the user runs `cook list`"),
	} {
		if got := outcome(believing, src); strings.Contains(got, "invoice") || strings.Contains(got, "auth") || strings.Contains(got, "recipe") {
			t.Errorf("%s: %s", name, got)
		}
	}
	short := &pb.Source{Entities: []*pb.Entity{{Name: "Order"}}, Requirements: []*pb.Requirement{{Text: "Users can create orders"}}}
	if got := outcome(believing, short); got != "POST /orders" {
		t.Errorf("a plain spec gives %s", got)
	}
}

func TestWhatNoModelTakesAway(t *testing.T) {
	direct := slices.Repeat([]string{"Users can create folders"}, 8)
	for want, src := range map[string]*pb.Source{
		"DELETE /recipes/{id}, POST /recipes/{id}/approve": longSpec("", "Recipe", "Editors MUST be able to approve and delete recipes"),
		"PATCH /recipes/{id}":                              longSpec("", "Recipe", "System MUST allow cooks to edit recipes"),
		"POST /folders":                                    longSpec("", "Recipe", direct...),
		"?POST /folders":                                   longSpec("", "Recipe", direct[0]),
		"?POST /recipes":                                   longSpec("", "Recipe", "System MUST support creating recipes"),
		"+POST /v1/refunds, GET /v1/cards/{id}": longSpec("", "Gift Card", "Users can view a gift card", "When I GET `/v1/cards/gc_42`",
			"When I POST an amount to `/v1/refunds`", "When the system calls GET /rates"),
	} {
		if got := strings.Replace(outcome(doubting, src), "+GET /v1/cards/{id}, ", "", 1); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestProbabilityDecidesWhereACandidateGoes(t *testing.T) {
	src := longSpec("", "Recipe", "A recipe MUST have a title in the API")
	model := rank.Model{infer.NounGroup: -9, "noun.entity": 18, "standard.list": 2, "standard.change": -0.5, "standard.remove": -2}
	const want = "+GET /recipes, +POST /recipes, ?GET /recipes/{id}, ?PATCH /recipes/{id}"
	if got := outcome(model, src); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	reading := infer.ReadBy(model, src)[0]
	if !reading.Routes[0].Doubtful || reading.Routes[0].Probability != 0.881 || reading.NamesOperation() {
		t.Errorf("the first route is %+v", reading.Routes[0])
	}
	if _, contradicts := reading.Contradicts("PUT", "/recipes/{id}"); contradicts {
		t.Error("a guess rules out a method")
	}
}

func TestAQuestionIsNeverARule(t *testing.T) {
	src := longSpec("", "Recipe", "System MUST support deleting recipes")
	reading := infer.ReadBy(doubting, src)[0]
	if expected, _ := reading.Contradicts("GET", "/recipes"); reading.Standing() != infer.Unread || expected != "DELETE" {
		t.Errorf("it stands as %v, and calls for %q", reading.Standing(), expected)
	}
	for kind, want := range map[pb.RequirementKind]string{
		pb.RequirementKind_REQUIREMENT_KIND_RULE: "", pb.RequirementKind_REQUIREMENT_KIND_ENDPOINT: "DELETE /recipes/{id}",
	} {
		src.Requirements[0].Pin = &pb.Pin{Kind: kind}
		if got := outcome(doubting, src); got != want {
			t.Errorf("pinned as %v it gives %q", kind, got)
		}
	}
}

func TestAGuessHidesNoOfferThatWasNotRead(t *testing.T) {
	readings := infer.ReadBy(believing, longSpec("", "Note", "Users can frobnicate a note", "A note MUST have a title"))
	if readings[0].Standing() != infer.Unread || len(readings[1].Routes) == 0 {
		t.Errorf("the routes are %q and %q", routesOf(readings[0]), routesOf(readings[1]))
	}
}

func TestEveryFeatureHasAFittedWeight(t *testing.T) {
	src := longSpec("Recipes", "Recipe", "Users can list, approve and delete recipes", "Users can sign in", "When a user views a recipe")
	features := lists.FlatMap(infer.Propose(src), func(c infer.Candidate) []rank.Feature { return append(c.OfNoun.All, c.OfOperation.All...) })
	for _, feature := range features {
		if _, isFitted := rank.Fitted()[feature.Name]; !isFitted {
			t.Errorf("%s has no weight; run make weights", feature.Name)
		}
	}
}
