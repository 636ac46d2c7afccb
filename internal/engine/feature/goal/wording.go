package goal

import (
	"context"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// stock holds the present goals, by what an earlier one is sought by.
type stock struct {
	byWording map[string]*goal
	byKey     map[string]*goal
	// fresh holds those whose wording no earlier goal had. One of them may be an earlier one, reworded and renumbered.
	fresh []*goal
	// shifted holds those that had another id before.
	shifted map[*goal]bool
}

// newStock counts the ticked tasks of an archive as present, since OpenSpec moves a finished change there.
func (k *Keeper) newStock(ctx context.Context, earlier []*goal) *stock {
	s, present := &stock{byWording: map[string]*goal{}, byKey: map[string]*goal{}, shifted: map[*goal]bool{}}, slices.Clone(k.present)
	if slices.ContainsFunc(earlier, (*goal).GetTask) {
		for _, name := range lists.Filter(k.code.Files, func(name string) bool { return features.IsTasksFile(name) && !holdsGoals(name) }) {
			document, _ := k.code.Document(name) // What cannot be read holds no task, so its tasks count as removed.
			tasks, _ := features.ReadTasks(ctx, document)
			present = append(present, lists.Map(lists.Filter(tasks, (*features.Task).IsTicked), ofTask)...)
		}
	}
	formerKeys := map[string][]string{}
	for _, old := range earlier {
		formerKeys[plain(old.GetText())] = append(formerKeys[plain(old.GetText())], old.key())
	}
	for _, g := range present {
		former := formerKeys[plain(g.GetText())]
		s.byWording[plain(g.GetText())], s.byKey[g.key()] = g, g
		if s.shifted[g] = slices.ContainsFunc(former, func(key string) bool { return key != g.key() }); former == nil {
			s.fresh = append(s.fresh, g)
		}
	}
	return s
}

// fateOf says how an earlier goal was moved, with what stands in its place. It says nothing of one that still holds.
func (s *stock) fateOf(old *goal) (how string, heir *goal) {
	holds := func(now *goal) bool { return now != nil && now.GetTask() == old.GetTask() && weakening(old, now) == "" }
	heir = s.byKey[old.key()]
	switch {
	case holds(s.byWording[plain(old.GetText())]), holds(heir), slices.ContainsFunc(s.fresh, holds):
		return "", nil
	case heir == nil || s.shifted[heir]:
		return "removed", nil
	}
	if how = weakening(old, heir); old.isDraft && strings.HasPrefix(how, lostWords) {
		return "", nil
	}
	return "weakened, since " + how, heir
}

var (
	question = lazy.Regexp(`(?i)\[\s*NEEDS?[ _-]CLARIFICATION[^\]]*\]?`)
	word     = lazy.Regexp(`[\pL\d]+(?:[.'’][\pL\d]+)*`)
)

func wordsOf(text string) []string { return word().FindAllString(strings.ToLower(text), -1) }

// plain gives a wording without its case, marks and line breaks.
func plain(text string) string { return strings.Join(wordsOf(text), " ") }

func isFigure(word string) bool { return strings.Trim(word, "0123456789.") == "" }

func differsOnlyInFigures(before, after string) bool {
	return slices.Equal(slices.DeleteFunc(wordsOf(before), isFigure), slices.DeleteFunc(wordsOf(after), isFigure))
}

const lostWords = "it no longer says"

// The words by which a sentence obliges, forbids, and lets off.
var (
	obliging = []string{"must", "shall"}
	denying  = []string{"not", "never", "no", "cannot", "only"}
	excusing = []string{
		"may", "might", "should", "could", "unless", "except", "optional", "optionally", "ideally", "preferably", "possible", "feasible",
		"practical", "effort", "eventually", "future", "later", "deferred", "postponed", "skipped", "try", "attempt",
	}
)

// weakening says how a wording asks for less than an earlier one. To say more, or the same in another order, is not to ask for less.
func weakening(old, now *goal) string {
	before, after := wordsOf(question().ReplaceAllString(old.GetText(), "")), wordsOf(now.GetText())
	count := func(words, kinds []string) int {
		return lists.Count(words, func(word string) bool { return slices.Contains(kinds, word) })
	}
	gained := lists.Filter(after, func(word string) bool { return slices.Contains(excusing, word) && !slices.Contains(before, word) })
	lost := english.Distinct(lists.Filter(before, func(word string) bool {
		return bearsMeaning(word) && !slices.ContainsFunc(after, func(kept string) bool { return isSameWord(word, kept) })
	}))
	switch figure := lists.Find(lost, isFigure); {
	case old.GetTask() && now.task.IsOptional:
		return "it is now optional"
	case count(before, obliging) > 0 && count(after, obliging) == 0:
		return "it is no longer a must"
	case gained != nil:
		return "it now says \"" + gained[0] + "\""
	case old.GetTask() && 2*len(lost) <= lists.Count(before, bearsMeaning), lost == nil && count(before, denying) == count(after, denying):
		return "" // A task's details, such as its file, change as the work goes on.
	case figure != "" && !old.GetTask():
		return "the figure " + figure + " is gone"
	case lost == nil:
		return "what it forbids has changed"
	}
	return lostWords + " \"" + strings.Join(lost[:min(len(lost), 3)], "\", \"") + "\""
}

func bearsMeaning(word string) bool {
	return isFigure(word) || english.IsContent(word) && !english.System.Has(word) && !slices.Contains(obliging, word) && word != "able"
}

// isSameWord forgives another ending, and a mended letter in a long word.
func isSameWord(a, b string) bool {
	const shortest = 5
	if a == b || isFigure(a) || isFigure(b) {
		return a == b
	}
	if english.Singular(a) == english.Singular(b) || english.VerbOf(a).Base != "" && english.VerbOf(a).Base == english.VerbOf(b).Base {
		return true
	}
	letters := func(word string) string { return string(slices.Compact(slices.Sorted(slices.Values([]rune(word))))) }
	return len(a) > shortest && len(b) > shortest && a[0] == b[0] && letters(a) == letters(b)
}
