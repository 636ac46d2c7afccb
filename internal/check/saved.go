package check

import (
	"crypto/sha256"
	"fmt"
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
		// What `referee rules`, `referee runs` and `referee accept --list` give.
		`\d+ open, \d+ accepted\n|\{\s*"(?:open": \[\s*\{\s*"checkId|accepted": \[\s*\{\s*"fingerprint)"`,
		`\{\s*(?:"rules": \[\s*\{\s*"id": "[\w.-]+",\s*"severity"|(?s:"(?:runs|id)": .{0,400}"state": "RUN_STATE_)|\}\s*$)`,
		`# Rules\n\nEvery finding names its rule\. `,
		`[a-z]+\.[\w.-]+ +\(?(?:critical|error|warning|note)(?:, \w+\)\n|  )`,
		`(?i:[| ]*ID[| ]+Engine[| ]+State[| ]+Verdict[| ]+Created)`,
		`(?:- \*\*)?ID:.*\n(?:- \*\*)?Engine:.*\n(?:- \*\*)?State:`,
	}, "|") + `)`)
	reportEnding = lazy.Regexp(`\nVerdict: (?:PASS|CONDITIONAL_PASS|FAIL|BLOCKED)\b.*\n(?:\w.*\n){0,6}(?:\nNext\n(?s:.*))?$`)
	reportSeal   = lazy.Regexp(`(?m)^` + sealStart("report") + `[0-9a-f]{12} -->`)
)

// IsReport tells a saved result of Referee's, in any format, from a file that someone wrote. A sealed one may be edited.
func IsReport(text string) bool {
	const enough = 4 << 10
	head, tail := text[:min(len(text), enough)], text[max(len(text)-enough, 0):]
	return reportOpening().MatchString(head) || strings.Contains(tail, "\nVerdict: ") && reportEnding().MatchString(tail) ||
		IsSealed("report", text) && reportSeal().MatchString(text)
}

func sealStart(kind string) string {
	return "<!-- Referee replaces this " + kind + " only while it is unedited: "
}

// Seal ends a text that is to be saved, such as a "report" or a "draft", with a digest of it.
func Seal(kind, text string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	return fmt.Sprintf("%s\n%s%x -->\n", text, sealStart(kind), sum[:6])
}

// IsSealed reports whether a text has a seal of that kind, which it may no longer match.
func IsSealed(kind, text string) bool { return strings.Contains(text, sealStart(kind)) }

// IsUnedited reports whether a text is as Seal gave it, whatever its line ends.
func IsUnedited(kind, text string) bool {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	end := strings.LastIndex(text, "\n"+sealStart(kind))
	return end >= 0 && Seal(kind, text[:end]) == text
}
