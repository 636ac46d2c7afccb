package trace

import (
	"fmt"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/features"
)

// accountForSources says what became of each spec and contract, and puts every requirement in scope.
func (j *job) accountForSources(pass *check.Pass) {
	j.set.Account(pass, j.choice.Features, j.choice.IsAll)
	for _, s := range j.sources {
		for _, quality := range s.Qualities {
			pass.LeftOut(quality.Item(), pb.Reason_REASON_NOT_CHOSEN, "the spec calls it non-functional, and a trace follows the functional ones")
		}
	}
}

// accountForCode says what became of each source file. A link that needs an unread one is not checked, and
// blocks the trace. Where none does, the file may still hold a test or a handler that speaks against one.
func (j *job) accountForCode(pass *check.Pass) {
	for _, omission := range j.code.Omissions() {
		if item := check.FileItem(omission.Path); omission.IsUnread() {
			pass.Forgone(item, omission.Reason, omission.Cause, features.HowToExclude)
		} else {
			pass.LeftOut(item, omission.Reason, omission.Cause)
		}
	}
	for _, file := range j.scan.Store.Files() {
		switch item := check.FileItem(file.Path); {
		case file.Generator != "":
			pass.LeftOut(item, pb.Reason_REASON_GENERATED, file.Generator)
		case file.Foreign != "":
			pass.Forgone(item, pb.Reason_REASON_LANGUAGE, "Referee does not parse "+file.Foreign, features.HowToExclude)
		case file.Unavailable != "":
			pass.Forgone(item, pb.Reason_REASON_UNREADABLE, file.Unavailable, features.HowToExclude)
		case file.ErrorLine > 0:
			pass.Forgone(item, pb.Reason_REASON_MALFORMED, fmt.Sprintf("line %d cannot be parsed", file.ErrorLine), features.HowToExclude)
		default:
			pass.Judged(item)
		}
	}
}
