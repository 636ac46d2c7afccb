package specprobes_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

const stallSpec = `# Feature Specification: Stall

## Requirements

- **FR-001**: Checking out MUST turn the basket into an order and lower the stock.
- **FR-002**: A product's average rating MUST follow its reviews.
- **FR-003**: Each payment MUST reduce the balance of its order by the amount.
- **FR-004**: An order goes from open to billed, and from billed to either paid or void.
`

type record = map[string]any

// stall sells from a basket. It takes one review from a user, and payments only on a billed order. Every refusal is a 400.
type stall struct {
	sync.Mutex
	fault string
	// records holds what is at each path, and lists what is in each collection.
	records map[string]record
	lists   map[string][]record
}

func (s *stall) add(collection string, made record) (int, any) {
	made["id"] = len(s.records) + 1
	s.records[fmt.Sprint(collection, "/", made["id"])], s.lists[collection] = made, append(s.lists[collection], made)
	return http.StatusCreated, made
}

func number(value any) float64 {
	n, _ := strconv.ParseFloat(fmt.Sprint(value), 64)
	return n
}

func (s *stall) rate(product string) {
	sum, reviews := 0.0, s.lists[product+"/reviews"]
	for _, review := range reviews {
		sum += number(review["rating"])
	}
	s.records[product]["average_rating"] = sum / float64(len(reviews))
}

func (s *stall) answer(method, path, user string, body record) (int, any) {
	refusal := func(reason string) (int, any) { return http.StatusBadRequest, record{"error": reason} }
	parts := append(strings.Split(path, "/"), "")
	parent := strings.Join(parts[:3], "/")
	item, basket := s.records[parent], "/basket/"+user
	switch route := method + " " + parts[len(parts)-2]; {
	case route == "POST signup":
		return http.StatusCreated, record{"token": body["email"]}
	case route == "GET basket":
		return http.StatusOK, record{"items": append([]record{}, s.lists[basket]...)}
	case route == "POST items":
		return s.add(basket, body)
	case route == "POST products":
		return s.add(path, body)
	case route == "POST orders":
		for _, line := range s.lists[basket] {
			if product := s.records[fmt.Sprint("/products/", line["product_id"])]; product != nil && s.fault != "FR-001" {
				product["stock"] = number(product["stock"]) - number(line["quantity"])
			}
		}
		defer delete(s.lists, basket)
		return s.add(path, record{"status": "open", "balance": 1e6, "items": s.lists[basket]})
	case item == nil:
		return http.StatusNotFound, record{}
	case route == "POST reviews":
		if s.records[path+user] != nil {
			return refusal("one is enough")
		}
		s.records[path+user] = body
		defer s.rate(parent)
		return s.add(path, body)
	case route == "POST payments" && item["status"] != "billed":
		return refusal("only billed orders take this")
	case route == "POST payments":
		item["balance"] = number(item["balance"]) - number(body["amount"])
		return s.add(path, body)
	case route == "PUT status":
		if was := item["status"]; was != "open" && was != "billed" && s.fault != "FR-004" || (was == "open") != (body["status"] == "billed") ||
			body["status"] == "open" {
			return refusal("not now")
		}
		item["status"] = body["status"]
		return http.StatusOK, item
	case method == http.MethodPatch && s.records[path] != nil:
		if s.records[path]["rating"] = body["rating"]; s.fault != "FR-002" {
			s.rate(parent)
		}
	case route == "GET payments", route == "GET reviews":
		return http.StatusOK, append([]record{}, s.lists[path]...)
	}
	return http.StatusOK, s.records[path]
}

func (s *stall) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	body := record{}
	_ = json.NewDecoder(r.Body).Decode(&body) // Many requests have none.
	status, answer := s.answer(r.Method, r.URL.Path, r.Header.Get("Authorization"), body)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer)
}

func TestRulesOfBasketsReviewsAndPartPayments(t *testing.T) {
	t.Parallel()
	document, err := os.ReadFile("testdata/stall.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, fault := range []string{"", "FR-001", "FR-002", "FR-004"} {
		server := httptest.NewServer(&stall{fault: fault, records: map[string]record{}, lists: map[string][]record{}})
		t.Cleanup(server.Close)
		report := behaviortest.Run(t, &pb.ValidateBehaviorRequest{
			Url: server.URL, Seed: new(int64(1)), Source: workspace.TextDocument("spec.md", stallSpec),
			Basis: &pb.ValidateBehaviorRequest_Openapi{Openapi: workspace.TextDocument("stall.yaml", string(document))},
		})
		for _, s := range report.GetBehavior().GetSpec().GetStatements() {
			isFailed := s.GetOutcome() == pb.TrialOutcome_TRIAL_OUTCOME_FAILED
			if isFailed != (s.GetId() == fault) || len(s.GetClauseIds()) == 0 {
				t.Errorf("with fault %q, %s is %v: %s", fault, s.GetId(), s.GetOutcome(), behaviortest.Describe(report))
			}
		}
		for _, result := range report.GetChecks() { // The stall checks no input, so other probes fail.
			for _, finding := range result.GetFindings() {
				if steps := strings.Join(finding.GetReproductionSteps(), "\n"); strings.Contains(steps, "\nleaves ") {
					t.Errorf("the reproduction has bookkeeping:\n%s", steps)
				}
			}
			isStorage := strings.HasPrefix(result.GetId(), "probe-read-back") && !strings.Contains(result.GetTitle(), "orders")
			if (isStorage || strings.HasPrefix(result.GetTitle(), "PUT /orders/{id}/status answers")) &&
				result.GetStatus() != pb.Status_STATUS_PASS {
				t.Errorf("%s: %s", result.GetTitle(), result.GetEvidence())
			}
		}
	}
}

func TestABrokenRuleThatWasReadInDoubtOnlyWarns(t *testing.T) {
	t.Parallel()
	document, err := os.ReadFile("testdata/stall.yaml")
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(&stall{fault: "FR-001", records: map[string]record{}, lists: map[string][]record{}})
	t.Cleanup(server.Close)
	spec := strings.Replace(stallSpec, "lower the stock.", "lower the stock, unless the goods are made on demand.", 1)
	report := behaviortest.Run(t, &pb.ValidateBehaviorRequest{
		Url: server.URL, Seed: new(int64(1)), Source: workspace.TextDocument("spec.md", spec),
		Basis: &pb.ValidateBehaviorRequest_Openapi{Openapi: workspace.TextDocument("stall.yaml", string(document))},
	})
	result := lists.Find(report.GetChecks(), func(r *pb.CheckResult) bool { return strings.HasPrefix(r.GetId(), "probe-rule-takes") })
	if result.GetStatus() != pb.Status_STATUS_WARN || result.GetFindings()[0].GetRule() != "behavior.doubtful-rule" ||
		!strings.Contains(result.GetFindings()[0].GetMessage(), "unless the goods") {
		t.Errorf("got %v", result)
	}
	if first := report.GetBehavior().GetSpec().GetStatements()[0]; first.GetOutcome() != pb.TrialOutcome_TRIAL_OUTCOME_NOT_TRIED {
		t.Errorf("got %v", first)
	}
}
