package proof

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/proof/demand"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/relevance"
)

// showOperations looks, for each operation, for a test that notices when its handler does no work.
func (p *prover) showOperations(ctx context.Context, a *aim, operations []*operation, r *Result) finding {
	var proofs []*test
	for _, o := range operations {
		if o.handler == nil {
			return finding{"The handler of " + o.name + " was not found, so it cannot be knocked out. Register a named function.", o.endpoint.At}
		}
		if stub := lists.Find(append([]*unit{o.handler}, o.work...), func(u *unit) bool { return p.isStub(u.path, u.line) }); stub != nil {
			return finding{gap: fmt.Sprintf("%s rests on a stub at %s:%d. Make it do the work.", o.name, stub.path, stub.line)}
		}
		at := place(o.handler.path, o.handler.line)
		noticers, err := p.noticers(ctx, o)
		if err != nil {
			return finding{"No test was tried: " + err.Error() + ".", at}
		}
		working := lists.Filter(noticers, func(f failure) bool { return p.showsWorking(o, f.test) })
		if working == nil {
			return finding{fmt.Sprintf("No test of a successful call fails when %s does nothing. Add one that asserts on what it gives or does.",
				o.name), at}
		}
		proof := lists.Find(working, func(f failure) bool { return p.unseen(a, o, f.test) == nil })
		if proof.test == nil {
			return finding{fmt.Sprintf("The tests of %s do not show %s. Assert on that in %s.",
				o.name, strings.Join(p.unseen(a, o, working[0].test), ", "), working[0].label()), at}
		}
		proofs = append(proofs, proof.test)
	}
	for i, o := range operations {
		what := o.name
		if o.endpoint != nil {
			what = "the handler of " + o.name
		}
		r.cite(proofs[i], fmt.Sprintf("%s fails when %s at %s:%d does nothing", proofs[i].label(), what, o.handler.path, o.handler.line),
			pb.LinkState_LINK_STATE_HOLDS)
		r.confirm(a.goal, o.endpoint)
	}
	return finding{}
}

// showsWorking leaves out a test that only sees a refusal, and one that may have run the handler for another route.
func (p *prover) showsWorking(o *operation, t *test) bool {
	isShared := lists.Count(p.operations, func(other *operation) bool { return other.handler == o.handler }) > 1
	if isShared && (!o.isCalledBy(t.allTokens) || o.method != "" && !t.all.has(o.method)) {
		return false
	}
	return !t.expectsError || len(t.own.errorStatuses()) < len(t.own.statuses) || o.method == "delete" && t.own.has("get")
}

// unseen lists what an aim states of an operation, and a test does not show.
func (p *prover) unseen(a *aim, o *operation, t *test) (unseen []string) {
	if a.Success != 0 && len(a.operations) <= 1 && o.endpoint != nil && !slices.Contains(t.all.statuses, a.Success) {
		// A test need not spell out the status that is given where none is set.
		if a.Success != 200 || slices.ContainsFunc(t.asserted.statuses, func(status int) bool { return status > 201 && status < 400 }) {
			unseen = append(unseen, fmt.Sprint("the status ", a.Success))
		}
	}
	for _, need := range a.Needs {
		if !a.isPlain && slices.ContainsFunc(need.Quote, func(stem string) bool { return !t.all.has(stem) }) {
			unseen = append(unseen, need.Text)
		}
	}
	for _, term := range p.leftOver(a, o) {
		if !a.isPlain && !t.all.has(term.Stem) {
			unseen = append(unseen, term.Word)
		}
	}
	return unseen
}

// leftOver gives the terms of an aim that are more than the name of an operation and of who calls it.
func (p *prover) leftOver(a *aim, o *operation) []demand.Term {
	words := lists.Set(lists.FlatMap(append([]*operation{o}, a.operations...), func(o *operation) []string { return o.words }))
	return lists.Filter(a.Terms, func(term demand.Term) bool {
		return !(clues{words: words}).has(term.Stem) && !term.IsActor && (!term.IsPlace || p.known.has(term.Stem) && o.endpoint != nil &&
			slices.ContainsFunc(p.operations, func(other *operation) bool { return slices.Contains(other.words, term.Stem) }))
	})
}

// describedBy gives the operations that an aim only describes: their code has every word that is left over.
func (p *prover) describedBy(a *aim) []*operation {
	operations := a.operations
	if operations == nil {
		operations = p.namedBy(a)
	}
	var said [][]syntax.Token
	for _, o := range operations {
		for u := range o.reach {
			said = append(said, u.tokens)
		}
	}
	all := p.read(said...)
	if operations == nil || slices.ContainsFunc(p.leftOver(a, operations[0]), func(term demand.Term) bool { return !all.has(term.Stem) }) {
		return nil
	}
	return operations
}

// namedBy finds the one likely endpoint or function whose name an aim spells out best. It must have the aim's verb.
func (p *prover) namedBy(a *aim) []*operation {
	said := clues{words: lists.Set(slices.Concat(a.Verbs, lists.Map(a.Terms, func(term demand.Term) string { return term.Stem })))}
	claimed := lists.Filter(p.tests, func(t *test) bool { return t.isAmong(a.goal.Claimed) })
	candidates := p.operationsOf(a.goal.Likely)
	for _, u := range lists.FlatMap(p.product, func(path string) []*unit { return p.units[path] }) {
		if u.isFunction && len(a.goal.Likely) == 0 && slices.ContainsFunc(p.of(u.name), said.has) {
			candidates = append(candidates, &operation{name: u.name, handler: u, words: p.of(u.name + " " + outerName(u))})
		}
	}
	var best []*operation
	bestScore := 0
	for _, o := range lists.Filter(candidates, func(o *operation) bool { return o.handler != nil }) {
		if verb := english.VerbOf(append(english.NameOf(o.handler.name), "")[0]); verb.Class != "" && !slices.Contains(a.Classes, verb.Class) {
			continue // To add a thing is not to remove it.
		}
		name := p.of(o.handler.name)
		shared, score := lists.Count(name, said.has), 2*lists.Count(o.words,
			said.has)-lists.Count(name, func(s string) bool { return !said.has(s) })
		if slices.ContainsFunc(claimed, func(t *test) bool { return o.isCalledBy(t.tokens) }) && shared > 0 {
			score += 3
		} else if shared < len(name) && !slices.ContainsFunc(name, func(stem string) bool { return slices.Contains(a.Verbs, stem) }) ||
			shared == 0 {
			continue
		}
		if score > bestScore {
			best, bestScore = nil, score
		}
		if score == bestScore {
			best = append(best, o)
		}
	}
	if len(best) != 1 {
		return nil
	}
	if best[0].reach == nil {
		p.spread(best[0], nil, []syntax.Token{{Text: outerName(best[0].handler), Sort: syntax.Word}}, best[0].handler.path)
	}
	return best
}

func outerName(u *unit) string {
	if u.outer == nil {
		return ""
	}
	return u.outer.name
}

// plainness says how much a test looks like the plain test of an operation.
func (o *operation) plainness(t *test) (score int) {
	verbs := map[string]string{
		"post": "create add", "get": "get list fetch read", "put": "update", "patch": "update", "delete": "delete remove",
	}
	for _, sign := range []bool{
		o.isCalledBy(t.allTokens) && (o.method == "" || t.all.has(o.method)), o.isCalledBy(t.tokens) && (o.method == "" || t.own.has(o.method)),
		!t.expectsError, slices.ContainsFunc(relevance.Stems(verbs[o.method]), t.title.has),
		o.method == "post" && slices.Contains(t.own.statuses, http.StatusCreated),
	} {
		if sign {
			score += 10
		}
	}
	return score + 6*min(3, lists.Count(o.words, t.title.has)) - min(9, len(t.title.words))
}

// noticers gives the tests that fail when an operation's handler only returns a constant, the plainest first.
func (p *prover) noticers(ctx context.Context, o *operation) ([]failure, error) {
	if p.bench.Obstacle != "" {
		return nil, errors.New(p.bench.Obstacle)
	}
	if o.handler == nil {
		return nil, nil
	}
	file := p.file(o.handler.path)
	plan, tests := planOf(file, o.handler), p.choose(file.Path, o.plainness)
	if plan == nil {
		return nil, nil
	}
	var failures []failure
	for _, constant := range plan.Constants {
		var err error
		failures, err = p.try(ctx, o.name+" does nothing", file.Path, file.Text[:plan.At]+plan.Return(constant)+file.Text[plan.At:], tests)
		if err != nil || slices.ContainsFunc(failures, func(f failure) bool { return !f.expectsError }) {
			return failures, err
		}
	}
	return failures, nil
}

func planOf(file *syntax.File, u *unit) *knockout.Plan {
	functions := slices.Concat(syntax.Functions(file), file.Reader.Handlers(file))
	file.Root.Walk(func(node *syntax.Node) bool {
		if node.IsA(syntax.Arrow, syntax.Closure, syntax.Lambda) && node.Part(syntax.Body) != nil {
			functions = append(functions, &syntax.Function{Line: node.Line, Node: node})
		}
		return true
	})
	if function := lists.Find(functions, func(f *syntax.Function) bool { return f.Line == u.line && !f.Broken }); function != nil {
		return lang.Named(file.Language).KnockOut(file, function)
	}
	return nil
}
