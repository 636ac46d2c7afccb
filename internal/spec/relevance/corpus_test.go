package relevance_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/base/yamltree"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/relevance"
	"github.com/specreferee/referee/internal/spec/statements"
)

// tally counts requirements: those with a label, those with a sure link, those whose every sure operation is labelled,
// those whose first in the ranking is, and the first two counts again for operations that only lead.
type tally struct{ labelled, sure, right, first, leading, leadingRight int }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCorpusLinks(t *testing.T) {
	tallies := map[string]*tally{"seen": {}, "unseen": {}}
	text := must(workspace.Text(must(workspace.Read("testdata/labels.yaml"))))
	for name, labels := range must(yamltree.Parse(t.Context(), "labels.yaml", text)).Pairs() {
		tallies[labels.Get("set").Text()].add(t, testenv.Shared(t, "corpus", "specs", name.Text()), labels)
	}
	for set, got := range tallies {
		t.Logf("%s: %+v", set, *got)
		if got.right*100 < got.sure*78 || got.right*100 < got.labelled*18 {
			t.Errorf("%s: too few links are right", set)
		}
	}
}

func (n *tally) add(t *testing.T, folder string, labels *yamltree.Node) {
	t.Helper()
	var operations []relevance.Operation
	for _, name := range must(filepath.Glob(filepath.Join(folder, "reference*.yaml"))) {
		operations = append(operations, relevance.OperationsOf(must(openapi.Load(t.Context(), must(workspace.Read(name)), nil)))...)
	}
	linker := relevance.New(operations)
	route := func(place int) string { return operations[place].Method + " " + operations[place].Path }
	for _, s := range must(statements.Read(t.Context(), must(workspace.Read(filepath.Join(folder, "spec.md"))), nil)).Statements {
		if !strings.HasPrefix(s.GetId(), "FR-") {
			continue
		}
		label, link := labels.Get(s.GetId()).Text(), linker.Link(s.Query())
		isWrong := func(place int) bool {
			return label != "*" && !slices.Contains(strings.Split(label, ", "), route(place))
		}
		isSure, hasWrong := len(link.Sure) > 0, slices.ContainsFunc(link.Sure, isWrong)
		for count, holds := range map[*int]bool{
			&n.labelled: label != "", &n.sure: isSure, &n.right: isSure && !hasWrong, &n.first: len(link.Ranked) > 0 && !isWrong(link.Ranked[0]),
			&n.leading: link.Leading != nil, &n.leadingRight: link.Leading != nil && !slices.ContainsFunc(link.Leading, isWrong),
		} {
			if holds {
				*count++
			}
		}
		if hasWrong {
			t.Logf("wrong: %.12s %s %v", filepath.Base(folder), s.GetId(), lists.Map(link.Sure, route))
		}
	}
}
