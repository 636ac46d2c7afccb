package render

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/check"
)

const (
	// commentBytes leaves room, below GitHub's 65,536 characters, for a few lines of the caller's.
	commentBytes = 64000
	widestLine   = 1500
)

var mention = lazy.Regexp(`(^|[^A-Za-z0-9])@\b`)

// PullRequest gives the Markdown report in a form that fits a comment and notifies nobody.
func PullRequest(report *pb.Report, options Options) (string, error) {
	page, err := Markdown(report, options)
	if page = withoutMentions(page); len(page) > commentBytes {
		page = shorten(page)
	}
	return page, err
}

// withoutMentions puts a word joiner after an @, since GitHub sees through a backslash or an entity.
func withoutMentions(page string) string {
	if !strings.Contains(page, "@") {
		return page
	}
	var out strings.Builder
	out.Grow(len(page))
	for line := range strings.Lines(page) {
		if strings.Contains(line, "@") && !strings.HasPrefix(line, "    ") { // Code mentions nobody, and gets copied.
			line = mention().ReplaceAllString(line, "$0\u2060")
		}
		out.WriteString(line)
	}
	return out.String()
}

// shorten gives each section an even share, so that a long matrix cannot push out the findings.
func shorten(page string) string {
	var sections [][]string
	var sizes []int
	for line := range strings.Lines(page) {
		if sections == nil || strings.HasPrefix(line, "## ") {
			sections, sizes = append(sections, nil), append(sizes, 0)
		}
		if len(line) > widestLine {
			line = strings.ToValidUTF8(line[:widestLine], "") + " … (cut)\n"
		}
		last := len(sections) - 1
		sections[last], sizes[last] = append(sections[last], line), sizes[last]+len(line)
	}
	const noteBytes = 150
	left, share := commentBytes-noteBytes*len(sections), commentBytes
	slices.Sort(sizes)
	for i, size := range sizes {
		if even := left / (len(sizes) - i); size > even {
			share = even
			break
		}
		left -= size
	}
	var out strings.Builder
	for _, lines := range sections {
		end := out.Len() + share
		for i, line := range lines {
			if out.Len()+len(line) > end {
				out.WriteString("\n_Cut to fit a comment: " + check.Count(len(lines)-i,
					"more line") + " of this section. The html and json formats are whole._\n\n")
				break
			}
			out.WriteString(line)
		}
	}
	return out.String()
}
