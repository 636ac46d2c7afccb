package render

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

var formatOfExtension = map[string]string{
	".txt": "text", ".md": "markdown", ".markdown": "markdown", ".json": "json", ".sarif": "sarif", ".xml": "junit", ".html": "html", ".htm": "html",
}

// ForFile names the format that a file's extension stands for, or none.
func ForFile(path string) string {
	if path = strings.ToLower(path); strings.HasSuffix(path, ".sarif.json") {
		return "sarif"
	}
	return formatOfExtension[filepath.Ext(path)]
}

var reportOpening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join([]string{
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
	}, "|") + `)|\nVerdict: (?:PASS|CONDITIONAL_PASS|FAIL|BLOCKED)\b.*\n(?:\w.*\n){0,5}$`)
})

// IsReport tells an earlier result, which a new one may replace, from a file that someone wrote.
func IsReport(text string) bool { return reportOpening().MatchString(text) }
