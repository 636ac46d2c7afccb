package gate

import (
	"context"
	"fmt"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/syntax"
)

var (
	fileUnparsed = rules.Warning("file.unparsed", "A source file could not be parsed, wholly or in part.",
		"Stubs and routes in the unread part may be missed. Fix the syntax, or review that part yourself.")
	markedGenerated = rules.Warning("gate.marked-generated", "The change marks a file that people wrote as generated.",
		"Generated files are not scanned, so the mark could hide faults. Remove it unless a tool now writes the file.")
)

// inScope gives the source files that file-level checks judge.
func (j *job) inScope() []scanned {
	return slices.DeleteFunc(slices.Clone(j.scan().files), func(file scanned) bool { return !j.code.InScope(file.path) })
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
func (s scanned) leaveOutIfGenerated(pass *check.Pass) bool {
	if s.generator != "" {
		pass.LeftOut(check.FileItem(s.path), pb.Reason_REASON_GENERATED, s.generator)
	}
	return s.generator != ""
}

// blockIfUnparsed reports whether a file gave no syntax tree at all.
func (s scanned) blockIfUnparsed(pass *check.Pass) bool {
	switch item := check.FileItem(s.path); {
	case s.unavailable != "":
		pass.Unread(item, pb.Reason_REASON_UNREADABLE, s.unavailable, codebase.HowToExclude)
	case s.foreign != "":
		pass.Unread(item, pb.Reason_REASON_LANGUAGE, "Referee does not parse "+s.foreign, codebase.HowToExclude)
	default:
		return false
	}
	return true
}

// blockOnUnreadable is for a check that needs some files of the whole code base. It reports whether one could not be read.
func (j *job) blockOnUnreadable(pass *check.Pass, needs func(scanned) bool) (isBlocked bool) {
	for _, file := range j.scan().files {
		if file.unavailable != "" && needs(file) {
			isBlocked = file.blockIfUnparsed(pass)
		}
	}
	return isBlocked
}

// accountForProductCode says what became of each file in which stubs are looked for.
func (j *job) accountForProductCode(pass *check.Pass) {
	j.accountForOmissions(pass)
	support := stubs.Support(j.scan().stubs())
	for _, file := range j.inScope() {
		item := check.FileItem(file.path)
		switch {
		case file.leaveOutIfGenerated(pass), file.test && (support[file.path] || !file.stubs.HasFunctions()):
		case support[file.path], file.stubs == nil && stubs.IsNamedAsSupport(file.path):
			pass.LeftOut(item, pb.Reason_REASON_TEST_SUPPORT, "its name says that it serves tests")
		case file.blockIfUnparsed(pass):
		case !j.hidesCode(file):
			pass.Judged(item)
		case slices.ContainsFunc(file.waivers, func(w *waiver) bool { return w.rule == fileUnparsed.ID && w.reason != "" }):
			pass.LeftOut(item, pb.Reason_REASON_EXCLUDED, "a waiver excuses the part that cannot be parsed")
		default:
			pass.Unread(item, pb.Reason_REASON_MALFORMED, fmt.Sprintf("line %d cannot be parsed", file.errorLine),
				fmt.Sprintf("Mend the syntax. If it is valid and only new, put `%s %s REASON` in a comment above that line.", waiverMark, fileUnparsed.ID))
		}
	}
}

// hidesCode reports whether a syntax error keeps code in scope from being judged.
func (j *job) hidesCode(file scanned) bool {
	return slices.ContainsFunc(file.stubs.Unparsed(), func(lines syntax.Lines) bool {
		return j.code.Change == nil || j.code.Change.Files[file.path].HasAnyLine(lines.First, lines.Last)
	})
}

// warnOfUnjudged points at the syntax errors, and at the files that the change takes from the checks.
func (j *job) warnOfUnjudged(ctx context.Context, pass *check.Pass) {
	for _, file := range j.inScope() {
		switch {
		case file.generator != "" && j.wasWrittenByHand(ctx, file.path):
			pass.Report(markedGenerated, &pb.Finding{
				Message:  "The change marks this file as generated, so the gate no longer judges it.",
				Remedy:   "Have a person confirm that a tool writes it now, or take the mark out.",
				Subjects: []string{file.path}, Location: &pb.Location{Path: file.path, Line: 1},
			})
		case file.generator == "" && file.errorLine > 0:
			// A grammar may be older than the code, so this never fails. A real syntax error fails the build.
			pass.Report(fileUnparsed, &pb.Finding{
				Message:  "The file could not be parsed here, so the code around this line was not judged.",
				Remedy:   "Mend the syntax. If it is valid and only new, review that code yourself.",
				Subjects: []string{file.path}, Location: &pb.Location{Path: file.path, Line: int32(file.errorLine)},
			})
		}
	}
}

// wasWrittenByHand reports whether the base has a changed file, and not as a generated one.
func (j *job) wasWrittenByHand(ctx context.Context, path string) bool {
	if j.code.Change == nil || j.code.Change.Files[path].Added {
		return false
	}
	before, found := j.code.Change.ReadBase(ctx, path)
	return found && !syntax.IsGenerated(path, before)
}

// accountForTests says what became of each test file. The tests' own runner judges those that are not parsed.
func (j *job) accountForTests(pass *check.Pass, tested outcomes) {
	hasRun := map[string]bool{}
	for _, test := range j.tests {
		hasRun[test.GetPath()] = true
	}
	// A configured command may name its tests in any way, and a run that broke says so itself.
	isComplete := len(j.tests) > 0 && !slices.ContainsFunc(tested, func(o outcome) bool { return o.unit.isCustom() || o.Blocked != "" })
	for _, file := range j.inScope() {
		switch item := check.FileItem(file.path); {
		case !file.test && syntax.LanguageOf(file.path) != syntax.Rust, file.leaveOutIfGenerated(pass):
		case file.foreign != "":
			pass.Forgone(item, pb.Reason_REASON_LANGUAGE, "Referee does not parse "+file.foreign, codebase.HowToExclude)
		case file.blockIfUnparsed(pass):
		case isComplete && file.tests != nil && !hasRun[file.path]:
			pass.Forgone(item, pb.Reason_REASON_NOT_REACHED, "the project's test command ran none of its tests",
				"Have the command run them. "+codebase.HowToExclude)
		default:
			pass.Judged(item)
		}
	}
}
