package specprobes_test

import (
	"cmp"
	"context"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
	"github.com/specreferee/referee/internal/engine/behavior/specprobes"
)

const managerToken = "manager-token-for-tests"

// product is an API under testdata/behavior.
type product struct {
	name, binary string
	// specs word its rules in different voices. The first is its own.
	specs []string
	// faults gives, for each that a rule should catch, the statement of its own spec that must then fail.
	faults map[string]string
}

func products(t *testing.T) []*product {
	t.Helper()
	all := []*product{{
		name: "rooms", specs: []string{"spec.md", "spec-deltas.md", "spec-notes.md"},
		faults: map[string]string{
			"email-case-duplicate": "FR-002", "logout-keeps-session": "FR-005", "over-capacity-accepted": "FR-013", "overlap-accepted": "FR-014",
			"overlap-on-update": "FR-014", "back-to-back-refused": "FR-014", "refused-move-stored": "FR-014", "cost-stale": "FR-015",
			"confirm-not-stored": "FR-016", "confirms-cancelled": "FR-016", "cancel-keeps-slot": "FR-019", "lists-others": "FR-020",
			"reads-others": "FR-021", "cancels-others": "FR-021", "deletes-others": "FR-021",
		},
	}, {
		name: "depot", specs: []string{"requirements.md", "spec-features.md"},
		faults: map[string]string{
			"duplicate-username": "1.2", "duplicate-sku": "2.2", "barcode-taken-on-update": "2.2", "customer-adjusts-stock": "2.4",
			"adjustment-not-applied": "4.1", "negative-stock": "4.2", "total-ignores-quantity": "5.2", "zero-quantity-accepted": "5.3",
			"oversells": "5.4", "refusal-reserves": "5.4", "ship-keeps-stock": "6.2", "cancel-keeps-reservation": "6.3",
			"picked-cancel-refused": "6.3", "ships-unpicked": "6.4", "customer-picks": "6.5", "changes-others": "7.2",
		},
	}}
	for _, p := range all {
		p.binary = behaviortest.Build(t, p.name)
	}
	return all
}

func (p *product) print(t *testing.T, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), p.binary, args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(output)
}

func (p *product) list(t *testing.T, what string) []string {
	t.Helper()
	return lists.Map(slices.Collect(strings.Lines(p.print(t, "--list", what))), func(line string) string { return strings.Fields(line)[0] })
}

// judge starts the product, and holds it to one of its specs.
func (p *product) judge(t *testing.T, spec, fault, variant string, seed int64, exclude ...string) *pb.Report {
	t.Helper()
	address := behaviortest.FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	ctx, stop := context.WithCancel(t.Context())
	server := exec.CommandContext(ctx, p.binary, "--port", port, "--fault", fault, "--variant", variant)
	server.Env = []string{"DEPOT_MANAGER_TOKEN=" + managerToken}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { stop(); _ = server.Wait() }()
	for range 1000 {
		if connection, err := new(net.Dialer).DialContext(ctx, "tcp", address); err == nil {
			_ = connection.Close()
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	source, err := os.ReadFile(testenv.Root("testdata", "behavior", p.name, spec))
	if err != nil {
		t.Fatal(err)
	}
	document := workspace.TextDocument("openapi.yaml", p.print(t, "--print-openapi", "--variant", variant))
	request := &pb.ValidateBehaviorRequest{
		Url: "http://" + address, Seed: &seed, Exclude: exclude, Source: workspace.TextDocument(spec, string(source)),
		Basis: &pb.ValidateBehaviorRequest_Openapi{Openapi: document},
	}
	if p.name == "depot" {
		request.AuthEnv, request.Env = "MANAGER", map[string]string{"MANAGER": managerToken}
	}
	return behaviortest.Run(t, request)
}

// isWide says to run all that the documented figures rest on, which REFEREE_SEEDS=20 does.
func isWide() bool { return os.Getenv("REFEREE_SEEDS") != "" }

func TestEachFaultFailsTheRuleThatItBreaks(t *testing.T) {
	t.Parallel()
	for _, p := range products(t) {
		// Leaving out the contract's clauses, which another package tests, halves the time.
		others := sync.OnceValue(func() []string {
			passed := behaviortest.With(p.judge(t, p.specs[0], "", "", 0), pb.Status_STATUS_PASS)
			return lists.Filter(passed, func(id string) bool { return !isWide() && !specprobes.IsOwn(id) && strings.HasPrefix(id, "probe-") })
		})
		for i, fault := range p.list(t, "faults") {
			specs := p.specs
			if !isWide() { // One voice for each, and only the faults that a rule should catch.
				specs = p.specs[i%len(specs):][:min(len(p.faults[fault]), 1)]
			}
			for _, spec := range specs {
				t.Run(p.name+"/"+spec+"/"+fault, func(t *testing.T) {
					t.Parallel()
					report, id := p.judge(t, spec, fault, "", int64(i), others()...), p.faults[fault]
					t.Log("verdict", report.GetVerdict())
					isNamed := slices.ContainsFunc(report.GetBehavior().GetSpec().GetStatements(), func(s *pb.StatementTrial) bool {
						return s.GetOutcome() == pb.TrialOutcome_TRIAL_OUTCOME_FAILED && slices.ContainsFunc(s.GetClauseIds(), specprobes.IsOwn) &&
							(spec != p.specs[0] || strings.HasSuffix(s.GetId(), id))
					})
					if id != "" && (!isNamed || report.GetVerdict() != pb.Verdict_VERDICT_FAIL) {
						t.Errorf("no rule of %s failed: %s", id, behaviortest.Describe(report))
					}
				})
			}
		}
	}
}

func TestHonestVariantsKeepEveryRule(t *testing.T) {
	t.Parallel()
	seeds, _ := strconv.Atoi(cmp.Or(os.Getenv("REFEREE_SEEDS"), "1"))
	for _, p := range products(t) {
		for i, variant := range append(p.list(t, "variants"), "") {
			for n := range seeds {
				spec := p.specs[(i+n)%len(p.specs)]
				t.Run(p.name+"/"+spec+"/"+variant, func(t *testing.T) {
					t.Parallel()
					wantEveryRuleKept(t, p.judge(t, spec, "", variant, int64(100*i+n)))
				})
			}
		}
	}
}

func wantEveryRuleKept(t *testing.T, report *pb.Report) {
	t.Helper()
	if verdict := report.GetVerdict(); verdict != pb.Verdict_VERDICT_PASS && verdict != pb.Verdict_VERDICT_CONDITIONAL_PASS {
		t.Error(behaviortest.Describe(report))
	}
	for _, clause := range report.GetBehavior().GetClauses() {
		if specprobes.DoubtIn(clause.GetText()) != "" {
			t.Errorf("a plain rule would only warn: %s", clause.GetText())
		}
	}
	for _, result := range report.GetChecks() {
		if specprobes.IsOwn(result.GetId()) && result.GetStatus() != pb.Status_STATUS_PASS {
			t.Errorf("%s: %v: %s", result.GetTitle(), result.GetStatus(), result.GetEvidence())
		}
	}
}
