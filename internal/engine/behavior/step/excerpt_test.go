package step_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

func excerpt(text string) string {
	return (&step.Setting{Secrets: &redact.Secrets{}}).Excerpt(text, 600)
}

// Each trace has "inner" wherever it names code.
var traces = map[string]string{
	"JavaScript": "\n    at inner (/app/inner.js:10:5)\n    at async inner (node:internal/inner:1:2)\n" +
		"    at Array.inner (<anonymous>)\n    at /app/inner.js:3:1",
	"Java": "\n\tat com.inner.Main.run(Inner.java:12)\n\tat inner.invoke(Native Method)\n\tat inner.Kt.main(Inner.kt:3) ~[app.jar]",
	".NET": "\n   at Inner.Run() in /app/Inner.cs:line 12\n   at Inner.Main(String[] args)",
	"Python": "\nTraceback (most recent call last):\n  File \"/app/inner.py\", line 3, in inner\n" +
		"    inner(\"a\")\n    ^^^^^\n  File \"inner.py\", line 9, in <module>",
	"Go": "\n\ngoroutine 1 [running]:\nmain.inner(0x1)\n\t/app/inner.go:12 +0x1d\n" +
		"created by main.inner in goroutine 1\n\t/app/inner.go:5 +0x2",
	"Rust": " at src/inner.rs:2:5\n   0: inner::main\n             at ./src/inner.rs:2:5\n" +
		"   1: rust_inner_unwind\n             at /rustc/inner.rs:6:5",
	"Ruby": "\n/app/inner.rb:3:in `inner'\n\tfrom /app/inner.rb:7:in 'Inner#run'",
	"PHP":  " in /app/inner.php on line 3\n#0 /app/inner.php(7): inner()\n#1 {main}",
}

func TestStackTracesAreCut(t *testing.T) {
	for language, trace := range traces {
		text := "it broke" + trace + "\nlast words"
		for _, form := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), step.Encode(text), strings.ReplaceAll(text, "\n", "<br>")} {
			if got := excerpt(form); strings.Contains(strings.ToLower(got), "inner") ||
				!strings.Contains(got, "it broke") || !strings.Contains(got, "last words") {
				t.Errorf("%s: %q", language, got)
			}
		}
	}
}

func TestExcerptsKeepProseAndMaskByName(t *testing.T) {
	for text, want := range map[string]string{
		"We meet\n  at noon (or so)\n  1: first": "We meet\n  at noon (or so)\n  1: first",
		`{"api_key": "abc", "name": "abc"}`:      `{"api_key":"#", "name": "abc"}`,
		"Set-Cookie: a=b\nAuthorization: Key c":  "Set-Cookie: #\nAuthorization: #",
	} {
		if got := excerpt(text); got != strings.ReplaceAll(want, "#", redact.Mask) {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func BenchmarkExcerpt(b *testing.B) {
	for _, size := range []int{1 << 20, 16 << 20} {
		for name, unit := range map[string]string{"frames": " at a:1<br>", "open": `\n at `} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprint(name, size), func(b *testing.B) {
				for b.Loop() {
					excerpt(text)
				}
			})
		}
	}
}
