package check

import (
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
)

var (
	reportOpening = lazy.Regexp(`^(?:` + strings.Join([]string{
		`\{\s*"(?:verdict": "VERDICT_|overall_behavior"|\$schema": "[^"]*sarif)`,
		`<\?xml[^>]*>\s*<testsuites name="referee`,
		`::\w+ title=Referee`,
		`(?is:<!doctype html>.*?<title>[^<]* · Referee<)`,
		`# .*\n\n\*\*Verdict:\*\* `,
		`Gate \d+ Verdict[:\n]`,
		// What `referee rules` and `referee runs` give.
		`\{\s*(?:"rules": \[\s*\{\s*"id": "[\w.-]+",\s*"severity"|(?s:"(?:runs|id)": .{0,400}"state": "RUN_STATE_)|\}\s*$)`,
		`# Rules\n\nEvery finding names its rule\. `,
		`[a-z]+\.[\w.-]+ +\(?(?:critical|error|warning|note)(?:, \w+\)\n|  )`,
		`(?i:[| ]*ID[| ]+Engine[| ]+State[| ]+Verdict[| ]+Created)`,
		`(?:- \*\*)?ID:.*\n(?:- \*\*)?Engine:.*\n(?:- \*\*)?State:`,
	}, "|") + `)`)
	reportEnding = lazy.Regexp(`\nVerdict: (?:PASS|CONDITIONAL_PASS|FAIL|BLOCKED)\b.*\n(?:\w.*\n){0,6}$`)
)

// IsReport tells a saved result of Referee's, in any format, from a file that someone wrote.
func IsReport(text string) bool {
	const enough = 4 << 10
	head, tail := text[:min(len(text), enough)], text[max(len(text)-enough, 0):]
	return reportOpening().MatchString(head) || strings.Contains(tail, "\nVerdict: ") && reportEnding().MatchString(tail)
}
