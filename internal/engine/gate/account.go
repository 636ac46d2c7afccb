package gate

import (
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/facts"
)

// inScope gives the source files that file-level checks judge.
func (j *job) inScope() []*facts.File {
	return slices.DeleteFunc(slices.Clone(j.facts.Files()), func(file *facts.File) bool { return !j.code.InScope(file.Path) })
}

// accountForOmissions names the code in scope that is not among the code base's files.
func (j *job) accountForOmissions(pass *check.Pass) {
	for _, omission := range j.code.Omissions() {
		if item := check.FileItem(omission.Path); omission.IsUnread() {
			pass.Unread(item, omission.Reason, omission.Cause, "Run the gate there too. "+codebase.HowToExclude)
		} else {
			pass.LeftOut(item, omission.Reason, omission.Cause)
		}
	}
}

// leaveOutIfGenerated reports whether a file is generated.
func leaveOutIfGenerated(pass *check.Pass, file *facts.File) bool {
	if file.Generator != "" {
		pass.LeftOut(check.FileItem(file.Path), pb.Reason_REASON_GENERATED, file.Generator)
	}
	return file.Generator != ""
}

// blockIfUnparsed reports whether a file gave no syntax tree at all.
func blockIfUnparsed(pass *check.Pass, file *facts.File) bool {
	switch item := check.FileItem(file.Path); {
	case file.Unavailable != "":
		pass.Unread(item, pb.Reason_REASON_UNREADABLE, file.Unavailable, codebase.HowToExclude)
	case file.Foreign != "":
		pass.Unread(item, pb.Reason_REASON_LANGUAGE, "Referee does not parse "+file.Foreign, codebase.HowToExclude)
	default:
		return false
	}
	return true
}

// blockOnUnreadable is for a check that needs some files of the whole code base. It reports whether one could not be read.
func (j *job) blockOnUnreadable(pass *check.Pass, needs func(*facts.File) bool) (isBlocked bool) {
	for _, file := range j.facts.Files() {
		if file.Unavailable != "" && needs(file) {
			isBlocked = blockIfUnparsed(pass, file)
		}
	}
	return isBlocked
}
