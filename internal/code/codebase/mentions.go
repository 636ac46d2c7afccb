package codebase

import (
	"slices"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/code/syntax"
)

// Unmentioned gives those of some names that no source file has outside its comments, in any letter case or spelling:
// in_progress is in StatusInProgress. Tests count only if asked for.
func (c *Codebase) Unmentioned(names []string, withTests bool) []string {
	missing := slices.Clone(names)
	for _, file := range c.Files {
		if len(missing) == 0 {
			break
		}
		if !c.IsSource(file) || !withTests && syntax.IsTestPath(file) {
			continue
		}
		text, err := c.Read(file)
		if err != nil {
			return nil // Any of them may be in it.
		}
		if whole := letters(text); slices.ContainsFunc(missing, func(name string) bool { return strings.Contains(whole, letters(name)) }) {
			code := letters(syntax.WithoutComments(c.Parse(file)))
			missing = slices.DeleteFunc(missing, func(name string) bool { return strings.Contains(code, letters(name)) })
		}
	}
	return missing
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
