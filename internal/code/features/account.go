package features

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec"
)

// HowToExclude is the remedy for a file that cannot be read.
const HowToExclude = "To leave it out, pass --exclude PATH."

func specItem(path string) check.Item {
	return check.Item{Kind: check.Spec, Name: path, Location: &pb.Location{Path: path}}
}

// Item names it in an account.
func (r *Requirement) Item() check.Item {
	return check.Item{Kind: check.Requirement, Name: r.Name, Location: r.GetLocation()}
}

// TaskItems gives each task with its name in an account, where no two of a file have the same.
func TaskItems(tasks []*Task) iter.Seq2[*Task, check.Item] {
	return func(yield func(*Task, check.Item) bool) {
		seen := map[[2]string]bool{}
		for _, t := range tasks {
			item, key := check.Item{Kind: check.Task, Name: t.ID, Location: t.At}, [2]string{t.At.GetPath(), t.ID}
			if seen[key] {
				item.Name = fmt.Sprintf("%s at line %d", t.ID, t.At.GetLine())
			}
			if seen[key] = true; !yield(t, item) {
				return
			}
		}
	}
}

// Account says what became of each spec and contract, and puts the requirements of the chosen features in scope.
// A file that cannot be read counts if all are chosen, or if it lies in the folder of one that is.
func (s *Set) Account(pass *check.Pass, chosen []*Feature, isAll bool) {
	for _, f := range s.Features {
		if slices.Contains(chosen, f) {
			f.account(pass)
		} else {
			pass.LeftOut(specItem(f.GetPath()), pb.Reason_REASON_NOT_CHOSEN, "another feature was chosen")
		}
	}
	unread := func(item check.Item, reason pb.Reason, cause, remedy string) {
		if isAll || slices.ContainsFunc(chosen, func(f *Feature) bool { return isWithin(item.Name, f.Folder) }) {
			pass.Unread(item, reason, cause, remedy+" "+HowToExclude)
		} else {
			pass.LeftOut(item, pb.Reason_REASON_NOT_CHOSEN, "another feature was chosen")
		}
	}
	for _, file := range s.Passed {
		if file.Err == nil {
			pass.LeftOut(specItem(file.Path), file.Reason, file.Cause)
		} else {
			unread(specItem(file.Path), file.Reason, file.Cause, "Write it in a form that `referee generate` reads.")
		}
	}
	for _, err := range s.UnreadContracts {
		name := "a contract"
		if refused, ok := errors.AsType[*refusal.Error](err); ok {
			name = refused.Location.GetPath()
		}
		unread(check.FileItem(name), pb.Reason_REASON_MALFORMED, CauseOf(name, err), "Mend it.")
	}
}

func isWithin(name, folder string) bool { return folder == "." || strings.HasPrefix(name, folder+"/") }

func (f *Feature) account(pass *check.Pass) {
	pass.Judged(specItem(f.GetPath()))
	for _, declared := range f.GetRequirements() {
		if at := declared.GetLocation(); declared.GetRepeatedId() {
			item := check.Item{Kind: check.Requirement, Name: fmt.Sprintf("%s at line %d", declared.GetId(), at.GetLine()), Location: at}
			pass.Unread(item, pb.Reason_REASON_MALFORMED, "an earlier requirement has its id, so nothing can name it", "Give it an id of its own.")
		}
	}
	for _, skipped := range f.GetSkipped() {
		switch item := (check.Item{Kind: skipped.GetKind(), Name: spec.SkippedName(skipped), Location: skipped.GetLocation()}); {
		case skipped.GetKind() != check.Requirement: // Scenarios are not followed one by one.
		case skipped.GetReason() == pb.Reason_REASON_RETIRED:
			pass.LeftOut(item, skipped.GetReason(), skipped.GetCause())
		default:
			pass.Unread(item, skipped.GetReason(), skipped.GetCause(), spec.SkippedRemedy(skipped))
		}
	}
	for _, c := range f.Contracts {
		pass.Judged(check.FileItem(c.Path))
	}
	for _, r := range f.Requirements {
		pass.Expect(r.Item())
	}
}
