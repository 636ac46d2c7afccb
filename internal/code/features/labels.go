package features

import (
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
)

// numberedLabel captures the first word of "Principle 3: Safety" and of "Phase 2".
var numberedLabel = lazy.Regexp(`^(\p{Lu}\pL+) \d{1,2}(?:: [\pL &-]+)?$`)

// Demands gives its details, without those that only file it under a heading, as a column of a table may do for each row.
func (r *Requirement) Demands() []string {
	const fewestRows = 3
	return lists.Filter(r.GetDetails(), func(detail string) bool {
		label := numberedLabel().FindStringSubmatch(detail)
		if label == nil || r.Feature == nil || isBound().MatchString(label[1]) {
			return true
		}
		return fewestRows > lists.Count(lists.FlatMap(r.Feature.Requirements, (*Requirement).GetDetails), func(other string) bool {
			match := numberedLabel().FindStringSubmatch(other)
			return match != nil && match[1] == label[1]
		})
	})
}

var isBound = lazy.Regexp(`^(?:Max|Min|Default|Limit|Exactly|Under|Over|Within)`)
