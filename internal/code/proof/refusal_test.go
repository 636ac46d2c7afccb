package proof_test

import (
	"testing"

	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/proof"
)

const (
	loader = `def load(payload, codec=None):
    is_text = codec is None
    if is_text:
        return int(payload.decode())
    return len(payload)
`
	loaderTests = `import pytest

from invoicing.loader import load


def test_round_trip():
    assert load(b"12") == 12


def test_changed_value():
    with pytest.raises(ValueError):
        load(b"1x")
`
)

func TestABranchOfOrdinaryWorkShowsNoRefusal(t *testing.T) {
	t.Parallel()
	const unbuilt = "WHEN the text to decode is empty THEN the library SHALL reject it"
	tree := copyOf(t, "python-library").Write("invoicing/loader.py", loader, "tests/test_loader.py", loaderTests)
	results := trial{more: []string{unbuilt}, adjust: func(_ *lab.Bench, goals []*proof.Goal) {
		for _, goal := range goals {
			goal.IsSettled = goal.Requirement.Name != unbuilt
		}
	}}.prove(t, tree)
	if r := results[unbuilt]; r.Shown {
		t.Error(r.Evidence)
	}
}
