package gate

import (
	"context"
	"fmt"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/syntax"
)

var stubKeywordsCheck = check.Check[*job]{
	Step: "6a-L1", ID: "stub-keywords", Title: "Stub keywords", Run: checkStubKeywords,
	Facts: []check.Fact{facts.Stubs}, Waivable: true, KnowsOldDebt: true,
}

var stubBodiesCheck = check.Check[*job]{
	Step: "6a-L2", ID: "stub-bodies", Title: "Stub bodies", Run: checkStubBodies,
	Facts: []check.Fact{facts.Stubs}, Waivable: true, KnowsOldDebt: true,
}

var fileUnparsed = rules.Warning("file.unparsed", "A source file could not be parsed, wholly or in part.",
	"Stubs and routes in the unread part may be missed. Fix the syntax, or review that part yourself.")

func checkStubKeywords(ctx context.Context, pass *check.Pass, j *job) error {
	stubs.CheckKeywords(pass, j.code, facts.Stubs.All(j.facts))
	if !j.chosen[stubBodiesCheck.ID] {
		j.warnOfUnjudged(ctx, pass)
	}
	j.accountForProductCode(pass)
	return nil
}

func checkStubBodies(ctx context.Context, pass *check.Pass, j *job) error {
	stubs.CheckBodies(pass, j.code, facts.Stubs.All(j.facts), j.criteria.Cite(j.links()))
	j.askAboutUnprovenOutputs(ctx, pass)
	j.warnOfUnjudged(ctx, pass)
	j.accountForProductCode(pass)
	return nil
}

// accountForProductCode says what became of each file in which stubs are looked for.
func (j *job) accountForProductCode(pass *check.Pass) {
	j.accountForOmissions(pass)
	support := stubs.Support(facts.Stubs.All(j.facts))
	for _, file := range j.inScope() {
		item := check.FileItem(file.Path)
		switch {
		case leaveOutIfGenerated(pass, file), file.IsTest && (support[file.Path] || !facts.Stubs.Of(file).HasFunctions()):
		case support[file.Path], facts.Stubs.Of(file) == nil && stubs.IsNamedAsSupport(file.Path):
			pass.LeftOut(item, pb.Reason_REASON_TEST_SUPPORT, "its name says that it serves tests")
		case blockIfUnparsed(pass, file):
		case !j.hidesCode(file):
			pass.Judged(item)
		case j.waivesUnread(pass, file.Path, fileUnparsed.ID) != "":
			pass.LeftOut(item, pb.Reason_REASON_EXCLUDED, "a waiver excuses the part that cannot be parsed")
		default:
			pass.Unread(item, pb.Reason_REASON_MALFORMED, fmt.Sprintf("line %d cannot be parsed", file.ErrorLine),
				fmt.Sprintf("Mend the syntax. If it is valid and only new, put `%s %s REASON` in a comment above that line.",
					waiverMark, fileUnparsed.ID))
		}
	}
}

// hidesCode reports whether a syntax error keeps code in scope from being judged.
func (j *job) hidesCode(file *facts.File) bool {
	return slices.ContainsFunc(facts.Stubs.Of(file).Unparsed(), func(lines syntax.Lines) bool {
		return j.code.Change == nil || j.code.Change.Files[file.Path].HasAnyLine(lines.First, lines.Last)
	})
}

// warnOfUnjudged points at the syntax errors, and at the files that the change takes from the checks.
func (j *job) warnOfUnjudged(ctx context.Context, pass *check.Pass) {
	for _, file := range j.inScope() {
		switch {
		case file.Generator != "" && j.wasWrittenByHand(ctx, file.Path):
			pass.Report(markedGenerated, &pb.Finding{
				Message: "The change marks this file as generated, so the gate no longer judges it.",
				Remedy:  "Take the mark out, or have a person accept that a tool writes the file now.", Review: pb.Review_REVIEW_NEEDED,
				Subjects: []string{file.Path}, Location: &pb.Location{Path: file.Path, Line: 1},
			})
		case file.Generator == "" && file.ErrorLine > 0:
			// A grammar may be older than the code, so this never fails. A real syntax error fails the build.
			pass.Report(fileUnparsed, &pb.Finding{
				Message:  "The file could not be parsed here, so the code around this line was not judged.",
				Remedy:   "Mend the syntax. If it is valid and only new, review that code yourself.",
				Subjects: []string{file.Path}, Location: &pb.Location{Path: file.Path, Line: int32(file.ErrorLine)},
			})
		}
	}
}
