// Package specprobes tries the rules of a spec on a running API. Package norms reads the rules, in the vocabulary that this one takes
// from the API's model. Each rule gives experiments, and each experiment is a clause that names the statements that it tries.
package specprobes

import (
	"context"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/scenarios"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/spec/norms"
)

const (
	namePrefix = "rule-"
	doubtMark  = " (in doubt: "
)

// DoubtIn gives the reason why the clause of a rule may ask for more than the spec does, or "". It stands in the clause's text, so
// that a saved contract keeps it and a user can delete it.
func DoubtIn(clauseText string) string {
	_, rest, _ := strings.Cut(clauseText, doubtMark)
	doubt, _, _ := strings.Cut(rest, ")")
	return doubt
}

// IsOwn tells the clause of a rule by its id. Nobody asked for it, so it is only "not tried" if it cannot be run.
func IsOwn(clause string) bool { return strings.HasPrefix(clause, "probe-"+namePrefix) }

// experiment is one way to try a rule, on one operation.
type experiment struct {
	op *model.Operation
	// claim says what must hold. Experiments with the same operation and claim are one.
	claim string
	run   func(*trial)
}

// designs gives the experiments for each kind of rule.
func designs() map[norms.Kind]func(*world, *norms.Rule) []experiment {
	return map[norms.Kind]func(*world, *norms.Rule) []experiment{
		norms.Private: private, norms.Role: role, norms.SignOut: signOut, norms.Unique: unique, norms.Bound: bound, norms.Quota: quota,
		norms.Allowed: allowed, norms.Barred: barred, norms.Initial: initial,
		norms.Overlap: overlap, norms.Adjacent: adjacent, norms.Frees: frees, norms.Ordered: badSpan, norms.Lasts: badSpan, norms.Future: future,
		norms.Within: within, norms.Takes: takes, norms.Adds: takes, norms.Restores: restores, norms.Empties: empties,
		norms.Total: total, norms.Frozen: frozen, norms.Tally: tally,
		norms.Cascade: cascade, norms.Restrict: restrict, norms.Unusable: unusable, norms.Hidden: hidden, norms.Sorted: sorted,
	}
}

// planned is an experiment with all the rules that ask for it.
type planned struct {
	experiment
	rules []*norms.Rule
}

// Probes gives the probes of a spec's rules. It gives none where the run may not write.
func Probes(ctx context.Context, api *model.API, spec *scenarios.Spec) []script.Probe {
	if api.Request.GetReadOnly() || len(spec.Statements) == 0 {
		return nil
	}
	w := newWorld(api)
	w.rules = norms.Read(w.vocabulary, append(statementsOf(spec), asidesOf(ctx, api.Request.GetSource())...))
	var all []*planned
	design := designs()
	for _, rule := range w.rules {
		for _, e := range design[rule.Kind](w, rule) {
			if same := lists.Find(all, func(p *planned) bool { return p.op == e.op && p.claim == e.claim }); same != nil {
				same.rules = append(same.rules, rule)
			} else if e.op != nil && !e.op.IsExcluded {
				all = append(all, &planned{e, []*norms.Rule{rule}})
			}
		}
	}
	return lists.Map(all, func(p *planned) script.Probe { return p.probe(w, spec) })
}

func (p *planned) probe(w *world, spec *scenarios.Spec) script.Probe {
	var tried []*scenarios.Statement
	var others []string
	t := trial{world: w, Rule: p.rules[0]}
	for _, rule := range p.rules {
		if statement := spec.Find(rule.ID); statement == nil || rule.IsPartial {
			others = append(others, rule.ID)
		} else if !slices.Contains(tried, statement) {
			tried = append(tried, statement)
		}
		t.statuses = append(t.statuses, rule.Statuses...)
	}
	claim := p.op.Route() + " " + p.claim
	if !slices.ContainsFunc(p.rules, func(rule *norms.Rule) bool { return rule.Doubt == "" }) {
		claim += doubtMark + p.rules[0].Doubt + ")"
	}
	if len(tried) > 0 {
		claim = scenarios.Trying(claim, tried...)
	} else {
		claim += " (from " + strings.Join(slices.Compact(others), ", ") + ")"
	}
	return script.Probe{Name: namePrefix + string(t.Kind), Subject: p.claim, Write: func(s *script.Script, op *model.Operation) string {
		if op != p.op {
			return ""
		}
		own := t
		own.Script = s
		p.run(&own)
		return claim
	}}
}
