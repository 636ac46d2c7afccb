package proof

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/proof/demand"
)

// whatIsMissing says what an aim needs that no code has. It is empty if all of it looks built.
func (p *prover) whatIsMissing(a *aim, fits []*fit) string {
	const remedy = " Build it, with a test that fails without it. If it is built, use the requirement's words in its names or its message."
	var missing []string
	for i, need := range a.Needs {
		if !slices.ContainsFunc(fits, func(f *fit) bool { return slices.Contains(f.meets, i) || testMayShow(need, f.site) }) {
			missing = append(missing, need.Text)
		}
	}
	about := ""
	if words := slices.Compact(lists.Map(a.keys, func(key demand.Term) string { return key.Word })); words != nil {
		about = " about " + strings.Join(words[:min(len(words), 4)], ", ")
	}
	switch {
	case a.keys == nil && a.Needs == nil:
		return "It names nothing by which its code could be told. State the field, value or status that it is about."
	case missing != nil:
		return "No code" + about + " has " + strings.Join(missing, " and ") + "." + remedy
	case fits == nil:
		return "No branch or computation" + about + " was found." + remedy
	}
	// A refusal that is stated for several operations must be built into each.
	for _, o := range a.operations {
		isConcerned := a.Refuses && (!a.Has(demand.Absent) || strings.ContainsAny(o.name, "{:<")) &&
			(!a.Has(demand.Required, demand.Unique, demand.Format) || o.method != "get" && o.method != "delete")
		if isConcerned && !o.endpoint.IsOperational && !slices.ContainsFunc(fits, func(f *fit) bool {
			return o.reaches(f.site) || !slices.ContainsFunc(p.operations, func(other *operation) bool { return other.reaches(f.site) })
		}) {
			return o.name + " has no such check." + remedy
		}
	}
	return ""
}

// untested names the site that a test should notice.
func (a *aim) untested(fits []*fit, met map[int]bool, proofs map[*fit]*test) finding {
	var open []string
	for i, need := range a.Needs {
		if !met[i] {
			open = append(open, need.Text)
		}
	}
	f := lists.Find(fits, func(f *fit) bool { return len(proofs) == 0 || a.mayAdd(f, met) })
	gap := fmt.Sprintf("No test of it fails when %s at %s:%d. Add one that does", f.Edits[0].Says, f.path, f.Line)
	if proofs[f] != nil {
		gap = a.describe(f, proofs[f]) + ", which is only a part. Add a test"
	}
	if open != nil {
		gap += ", to show " + strings.Join(open, " and ")
	}
	at := place(f.path, f.Line)
	if f.meets == nil && a.Needs != nil && len(f.keys) < len(a.keys) {
		at = nil // It only shares a word.
	}
	return finding{gap + ".", at}
}

func (a *aim) describe(f *fit, t *test) string {
	says := fmt.Sprintf("%s fails when %s at %s:%d", t.label(), f.Edits[0].Says, f.path, f.Line)
	var shown []string
	for i, need := range a.Needs {
		if need.Concept == nil && slices.Contains(a.metBy(f, t), i) {
			shown = append(shown, need.Text)
		}
	}
	if shown != nil {
		says += ", and shows " + strings.Join(shown, " and ")
	}
	return says
}
