package gate

import (
	"context"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/syntax"
)

var (
	selfExcused = rules.Error("gate.self-excused", "The change excuses something that would stop it.",
		"A waiver, an exclusion or a generated header is the change's own word. Mend what it hides, or have a person run `referee accept`.")
	markedGenerated = rules.Error("gate.marked-generated", "The change marks a file that people wrote as generated.",
		"Generated files are not scanned, so the mark could hide faults. Remove it, or have a person run `referee accept`.")
)

// askAbout puts a question for a person in the place of a finding that the change excuses. how says what the change does to it.
func askAbout(finding *pb.Finding, how string) *pb.Finding {
	return selfExcused.Finding(&pb.Finding{
		Message:  "The change " + how + ": " + finding.GetMessage(),
		Remedy:   strings.TrimSpace(finding.GetRemedy() + " Or have a person accept the excuse."),
		Subjects: finding.GetSubjects(), Location: finding.GetLocation(), Review: pb.Review_REVIEW_NEEDED,
		Fingerprint: finding.GetRule() + finding.GetFingerprint() + how,
	})
}

// askAboutCode is askAbout for a finding in source code. An acceptance then lasts only while the code at that place stays the same.
func (j *job) askAboutCode(finding *pb.Finding, how string) *pb.Finding {
	question, at := askAbout(finding, how), finding.GetLocation()
	text, _ := j.code.Read(at.GetPath()) // What cannot be read has no code.
	if lines := strings.Split(text, "\n"); at.GetLine() > 0 && int(at.GetLine()) <= len(lines) {
		last := min(int(max(at.GetLine(), at.GetEndLine())), len(lines))
		question.Fingerprint += strings.Join(strings.Fields(strings.Join(lines[at.GetLine()-1:last], " ")), " ")
	}
	return question
}

// adds reports whether the change wrote a waiver.
func (j *job) adds(w *waiver) bool {
	return j.code.Change != nil && j.code.Change.Files[w.path].HasLine(w.line)
}

// waivesUnread gives the reason of a comment that leaves out what a check could not read in a file, and reports its use.
func (j *job) waivesUnread(pass *check.Pass, path, rule string) (reason string) {
	waivers := j.waiversOf(path)
	at := slices.IndexFunc(waivers, func(w *waiver) bool { return w.rule == rule && w.reason != "" })
	if at < 0 {
		return ""
	}
	if w := waivers[at]; j.adds(w) || rule != fileUnparsed.ID {
		used := j.waive(w, &pb.Finding{
			Rule: rule, Severity: check.Error, Message: "What depends on this file was not judged.",
			Subjects: []string{rule}, Location: &pb.Location{Path: path, Line: int32(w.line)},
		})
		pass.Revise(func(result *pb.CheckResult) { result.Findings = append(result.Findings, used) })
	}
	return waivers[at].reason
}

// askAboutHeaders is for the faults in a file that the change calls generated, though the project shows no generator.
func (j *job) askAboutHeaders(ctx context.Context, pass *check.Pass) {
	pass.Revise(func(result *pb.CheckResult) {
		for i, finding := range result.GetFindings() {
			file := j.facts.File(finding.GetLocation().GetPath())
			if file != nil && file.ClaimsGenerated && check.Fails(finding) && finding.GetReview() == pb.Review_REVIEW_UNSPECIFIED &&
				j.code.InScope(file.Path) && !j.wasGenerated(ctx, file.Path) {
				result.Findings[i] = j.askAboutCode(finding, "marks the file as generated, by a tool that the project lacks")
			}
		}
	})
}

// wasGenerated reports whether the base has a file, and as one that says it is generated.
func (j *job) wasGenerated(ctx context.Context, path string) bool {
	name := j.code.Change.BaseName(path)
	before, found := j.code.Change.ReadBase(ctx, name)
	return name != "" && found && syntax.IsGenerated(name, before)
}

// wasWrittenByHand reports whether the base has a changed file, and not as a generated one.
func (j *job) wasWrittenByHand(ctx context.Context, path string) bool {
	return j.code.Change != nil && j.code.Change.BaseName(path) != "" && !j.wasGenerated(ctx, path)
}
