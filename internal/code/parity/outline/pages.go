package outline

import (
	"cmp"
	"path"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
)

var scriptPattern = lazy.Regexp(`(?is)<script\b[^>]*>(.*?)</script>`)

// scanPage outlines the scripts of a Vue, Svelte or HTML file, each on its own lines.
func scanPage(name, text string) (facts *Facts, unread string) {
	const largest = 256 << 10 // A larger page has a library built into it.
	if len(text) > largest {
		return nil, ""
	}
	var script strings.Builder
	end := 0
	for _, at := range scriptPattern().FindAllStringSubmatchIndex(text, -1) {
		script.WriteString(strings.Repeat("\n", strings.Count(text[end:at[2]], "\n")) + text[at[2]:at[3]] + ";")
		end = at[3]
	}
	if strings.Trim(script.String(), "; \t\n") == "" {
		return nil, ""
	}
	file := syntax.Parse(name+".ts", script.String())
	file.Path = name
	if !Concerns(file) {
		return Scan(file), ""
	}
	return Scan(file), file.Unavailable
}

// ScanPages outlines the scripts in a code base's pages, and says why the first that was not parsed was not.
func ScanPages(code *codebase.Codebase) (facts []*Facts, unread string) {
	for _, name := range code.Files {
		if !text.OneOf(path.Ext(name), ".vue", ".svelte", ".html") || IsScaffolding(name) {
			continue
		}
		written, _ := code.Read(name) // What is not written has no scripts.
		if page, why := scanPage(name, written); page != nil {
			facts = append(facts, page)
		} else if why != "" {
			unread = cmp.Or(unread, name+" was not read: "+why)
		}
	}
	return facts, unread
}
