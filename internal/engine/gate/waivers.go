package gate

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/syntax"
)

var (
	waiverAdded = rules.Warning("gate.waiver-added", "The change waives a warning, or a finding that the base has too.",
		"A change could pass by excusing itself. Have a person review the reason.")
	waiverUsed = rules.Note("gate.waived", "A comment waives a finding.",
		"The finding no longer bears on the verdict. Remove the comment when its reason no longer holds.")
	waiverIdle = rules.Note("gate.waiver-idle", "A referee:ignore comment has no reason, or waives nothing.",
		"The comment has no effect, and misleads readers. Give it a check's id and a reason, or remove it.")
)

const waiverMark = "referee:ignore"

// waiver is a comment that sets one finding aside.
type waiver struct {
	path, rule, reason string
	line               int
	// declaration is the line of the function that the comment is on or in, if any.
	declaration int
}

// waiverLog records the waivers that were used, as checks end side by side.
type waiverLog struct {
	mutex sync.Mutex
	used  []*waiver
}

func parseWaiver(path string, line int, comment string) *waiver {
	rest, found := strings.CutPrefix(strings.TrimLeft(comment, "/#*-! \t\u00a0"), waiverMark)
	if !found {
		return nil
	}
	rule, reason, _ := strings.Cut(strings.Join(strings.Fields(strings.TrimSuffix(strings.TrimSpace(rest), "*/")), " "), " ")
	return &waiver{
		path: path, line: line, rule: strings.Clone(strings.TrimRight(rule, ":")), reason: strings.Clone(strings.Trim(reason, "-: ")),
	}
}

var waiverFacts = facts.DefineOnText("waivers", func(file *syntax.File) *[]*waiver {
	if file.Unavailable != "" || file.Language == "" {
		return new(waiversInText(file.Path, file.Text))
	}
	return new(waiversIn(file))
})

func waiversIn(file *syntax.File) []*waiver {
	if !strings.Contains(file.Text, waiverMark) {
		return nil
	}
	var waivers []*waiver
	for _, comment := range file.Comments {
		for i, text := range strings.Split(comment.Text, "\n") {
			if w := parseWaiver(file.Path, comment.Line+i, text); w != nil {
				waivers = append(waivers, w)
			}
		}
	}
	for _, function := range syntax.Functions(file) {
		first, _ := slices.BinarySearchFunc(waivers, function.FirstLine, func(w *waiver, line int) int { return w.line - line })
		for i := first; i < len(waivers) && waivers[i].line <= function.EndLine; i++ {
			waivers[i].declaration = function.Line // An inner function comes later, and wins.
		}
	}
	return waivers
}

// waiversInText is for files that are not parsed, such as SQL.
func waiversInText(path, text string) []*waiver {
	if !strings.Contains(text, waiverMark) {
		return nil
	}
	var waivers []*waiver
	for i, line := range strings.Split(text, "\n") {
		before, after, found := strings.Cut(line, waiverMark)
		if before = strings.TrimSpace(before); found && before != "" && strings.ContainsAny(before[len(before)-1:], "/#*-") {
			waivers = append(waivers, parseWaiver(path, i+1, waiverMark+after))
		}
	}
	return waivers
}

func (w *waiver) covers(checkID string, finding *pb.Finding) bool {
	named := w.rule == checkID || w.rule == finding.GetRule() || strings.HasPrefix(finding.GetRule(), w.rule+".")
	fromTool := finding.GetRule() == testFailed.ID || finding.GetRule() == noTests.ID
	isOpen := finding.GetSeverity() != check.Note || strings.HasPrefix(finding.GetMessage(), oldDebtMark)
	return named && !fromTool && w.reason != "" && isOpen
}

func (j *job) waiversOf(path string) []*waiver {
	if file := j.facts.File(path); file != nil && waiverFacts.Of(file) != nil {
		return *waiverFacts.Of(file)
	}
	text, _ := j.code.Read(path) // What cannot be read waives nothing.
	return waiversInText(path, text)
}

// byLine lists waivers under each line whose findings they may waive. A file's size is found at its first line.
func byLine(waivers []*waiver, checkID string) map[int][]*waiver {
	if checkID == fileSizeID {
		return map[int][]*waiver{1: waivers}
	}
	near := map[int][]*waiver{}
	for _, w := range waivers {
		for _, line := range []int{w.line, w.line + 1, w.declaration} {
			if line > 0 {
				near[line] = append(near[line], w)
			}
		}
	}
	return near
}

func (j *job) applyWaivers(pass *check.Pass, checkID string, applies func(*waiver) bool) {
	pass.Revise(func(result *pb.CheckResult) {
		byPath, used := map[string]map[int][]*waiver{}, map[*waiver]bool{}
		for i, finding := range result.GetFindings() {
			path := finding.GetLocation().GetPath()
			if byPath[path] == nil {
				byPath[path] = byLine(lists.Filter(j.waiversOf(path), applies), checkID)
			}
			near := byPath[path][int(finding.GetLocation().GetLine())]
			if at := slices.IndexFunc(near, func(w *waiver) bool { return !used[w] && w.covers(checkID, finding) }); at >= 0 {
				result.Findings[i], used[near[at]] = j.waive(near[at], finding), true
			}
		}
		if len(used) > 0 {
			result.Evidence += fmt.Sprintf("; %d waived", len(used))
		}
	})
}

func (j *job) waive(w *waiver, finding *pb.Finding) *pb.Finding {
	j.waivers.mutex.Lock()
	defer j.waivers.mutex.Unlock()
	j.waivers.used = append(j.waivers.used, w)
	waived := &pb.Finding{
		Message:  fmt.Sprintf("Waived (%s): %s", w.reason, finding.GetMessage()),
		Subjects: finding.GetSubjects(), Location: finding.GetLocation(), Fingerprint: finding.GetRule(),
	}
	switch {
	case j.adds(w) && check.Fails(finding):
		return j.askAboutCode(finding, "waives this ("+w.reason+")")
	case j.adds(w):
		waived.Remedy = "The change adds this waiver, so have a person review its reason."
		return waiverAdded.Finding(waived)
	}
	return waiverUsed.Finding(waived)
}

// idleWaivers points out the waivers in scope that did nothing. With checks
// left out, it cannot tell whether one would have.
func (j *job) idleWaivers() []*pb.Finding {
	allRan := !slices.ContainsFunc(catalogue(), func(c check.Check[*job]) bool { return c.Waivable && !j.chosen[c.ID] })
	if !slices.ContainsFunc(catalogue(), func(c check.Check[*job]) bool { return c.Waivable && j.chosen[c.ID] }) {
		return nil
	}
	used := map[*waiver]bool{}
	for _, w := range j.waivers.used {
		used[w] = true
	}
	var notices []*pb.Finding
	for _, file := range j.facts.Files() {
		for _, w := range j.waiversOf(file.Path) {
			notice := &pb.Finding{Subjects: []string{w.rule}, Location: &pb.Location{Path: w.path, Line: int32(w.line)}}
			switch {
			case used[w] || !j.code.InScope(w.path):
			case w.reason == "":
				notice.Message, notice.Remedy = "The waiver gives no reason, so it does not count.", "Write it as "+waiverMark+" RULE reason."
				notices = append(notices, waiverIdle.Finding(notice))
			case allRan:
				notice.Message, notice.Remedy = "The waiver of "+w.rule+" matches no finding.", "Remove it."
				notices = append(notices, waiverIdle.Finding(notice))
			}
		}
	}
	return notices
}
