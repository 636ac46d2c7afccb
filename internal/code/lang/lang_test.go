package lang

import (
	"testing"

	"github.com/specreferee/referee/internal/code/syntax"
)

// A part that a language lacks would let its files pass unread.
func TestEveryLanguageIsWhole(t *testing.T) {
	for _, l := range All {
		for part, isThere := range map[string]bool{
			"a reader and a rule for test paths": l.Syntax.Reader != nil && l.Syntax.IsTestPath != nil,
			"a reader of tests":                  l.Tests.Read != nil && l.Tests.Separator != "",
			"a way to match test results":        l.Tests.HasTitles || l.Tests.IsSuiteOf != nil || l.Syntax.Name == syntax.Go,
			"an outline":                         l.Outline == nil || l.Outline.Lower != nil || l.Outline.LowerFile != nil,
			"import resolution":                  l.Outline == nil || l.Outline.Resolve != nil && l.Outline.NamesFolder != nil,
			"the manifests of its toolchain":     l.Toolchain == nil || len(l.Manifests) > 0,
		} {
			if !isThere {
				t.Errorf("%s lacks %s", l.Syntax.Name, part)
			}
		}
		for _, extension := range l.Syntax.Extensions {
			if got := syntax.LanguageOf("a" + extension); got != l.Syntax.Name {
				t.Errorf("%s belongs to %q, want %s", extension, got, l.Syntax.Name)
			}
		}
	}
}
