package trace

import (
	"errors"
	"fmt"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec"
)

func specItem(path string) check.Item {
	return check.Item{Kind: check.Spec, Name: path, Location: &pb.Location{Path: path}}
}

func (r *row) item() check.Item {
	return check.Item{Kind: check.Requirement, Name: r.GetId(), Location: r.GetLocation()}
}

// accountForSources says what became of each spec and contract, and puts every requirement in scope.
func (j *job) accountForSources(pass *check.Pass) {
	for _, s := range j.sources {
		pass.Judged(specItem(s.GetPath()))
		for _, reading := range s.readings {
			if at := reading.GetLocation(); reading.GetRepeatedId() {
				item := check.Item{Kind: check.Requirement, Name: fmt.Sprintf("%s at line %d", reading.GetId(), at.GetLine()), Location: at}
				pass.Unread(item, pb.Reason_REASON_MALFORMED, "an earlier requirement has its id, so nothing can name it", "Give it an id of its own.")
			}
		}
		for _, skipped := range s.GetSkipped() {
			switch item := (check.Item{Kind: skipped.GetKind(), Name: spec.SkippedName(skipped), Location: skipped.GetLocation()}); {
			case skipped.GetKind() != check.Requirement: // Scenarios are not traced.
			case skipped.GetReason() == pb.Reason_REASON_RETIRED:
				pass.LeftOut(item, skipped.GetReason(), skipped.GetCause())
			default:
				pass.Unread(item, skipped.GetReason(), skipped.GetCause(), spec.SkippedRemedy(skipped))
			}
		}
		j.accountForNonFunctional(pass, s.GetPath())
		for _, c := range s.contracts {
			pass.Judged(check.FileItem(c.path))
		}
	}
	for _, file := range j.untraced {
		if file.err == nil {
			pass.LeftOut(specItem(file.path), file.reason, file.cause)
		} else {
			pass.Unread(specItem(file.path), file.reason, file.cause, "Write it in a form that `referee generate` reads. "+howToExclude)
		}
	}
	for _, err := range j.unreadContracts {
		name := "a contract"
		if refused, ok := errors.AsType[*refusal.Error](err); ok {
			name = refused.Location.GetPath()
		}
		pass.Unread(check.FileItem(name), pb.Reason_REASON_MALFORMED, causeOf(name, err), "Mend it. "+howToExclude)
	}
	for _, r := range j.rows {
		pass.Expect(r.item())
	}
}

var nonFunctional = lazy.Regexp(`(?m)^[\s>*#|+-]*(NFR-?[\w.-]*\d)`)

func (j *job) accountForNonFunctional(pass *check.Pass, path string) {
	text, _ := j.code.Read(path) // It was read a moment ago.
	for _, match := range nonFunctional().FindAllStringSubmatch(text, -1) {
		item := check.Item{Kind: check.Requirement, Name: match[1], Location: &pb.Location{Path: path}}
		pass.LeftOut(item, pb.Reason_REASON_NOT_CHOSEN, "the spec calls it non-functional, and a trace follows the functional ones")
	}
}

// accountForCode says what became of each source file. A link that needs an unread one is not checked, and
// blocks the trace. Where none does, the file may still hold a test or a handler that speaks against one.
func (j *job) accountForCode(pass *check.Pass) {
	for _, omission := range j.code.Omissions() {
		if item := check.FileItem(omission.Path); omission.IsUnread() {
			pass.Forgone(item, omission.Reason, omission.Cause, howToExclude)
		} else {
			pass.LeftOut(item, omission.Reason, omission.Cause)
		}
	}
	for _, file := range j.scan.facts.Files() {
		switch item := check.FileItem(file.Path); {
		case file.Generator != "":
			pass.LeftOut(item, pb.Reason_REASON_GENERATED, file.Generator)
		case file.Foreign != "":
			pass.Forgone(item, pb.Reason_REASON_LANGUAGE, "Referee does not parse "+file.Foreign, howToExclude)
		case file.Unavailable != "":
			pass.Forgone(item, pb.Reason_REASON_UNREADABLE, file.Unavailable, howToExclude)
		case file.ErrorLine > 0:
			pass.Forgone(item, pb.Reason_REASON_MALFORMED, fmt.Sprintf("line %d cannot be parsed", file.ErrorLine), howToExclude)
		default:
			pass.Judged(item)
		}
	}
}
