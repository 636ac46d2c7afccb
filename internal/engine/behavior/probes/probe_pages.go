package probes

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/script"
)

func isSize(p model.Parameter) bool {
	name := strings.Trim(text.Fold(p.Name), "$")
	return p.Schema.Enum == nil && (model.IsPageSize(p.Name) && (name != "size" || isNumeric(p.Schema)) ||
		isNumeric(p.Schema) && text.OneOf(name, "top", "take", "page[size]", "page[limit]"))
}

func isPageNumber(p model.Parameter) bool {
	return text.OneOf(text.Fold(p.Name), "page", "pagenumber", "pageno")
}

func isPosition(p model.Parameter) bool {
	return isPageNumber(p) || text.OneOf(text.Fold(p.Name), "offset", "skip", "cursor", "pagetoken", "token", "startingafter", "afterid") ||
		p.Name == "after" && !strings.HasPrefix(p.Schema.Format, "date")
}

func isPaging(p model.Parameter) bool { return isSize(p) || isPosition(p) }

// probePages compares small pages with one large page.
func probePages(s *script.Script, op *model.Operation) string {
	const large = 12
	limit := lists.Find(queryOf(op), isSize)
	if limit.Name == "" || op.IsFiltered() {
		return ""
	}
	l := shelfOf(s, op)
	if l == nil || limit.Name == "size" && l.record.Property("size") != nil || limit.Schema.Minimum != nil && *limit.Schema.Minimum > 2 {
		return ""
	}
	most := int(min(*cmp.Or(limit.Schema.Maximum, new(float64(large))), large))
	l.stock(3, noValues)
	s.Require(l.call(script.Values{limit.Name: strconv.Itoa(most)}))
	size := 2
	if answer := s.Answer(); answer != nil {
		size = min(len(answer.Items())-1, size)
	}
	if size < 1 || limit.Schema.Minimum != nil && float64(size) < *limit.Schema.Minimum {
		s.NotShown(op.Route() + " lists too few items to fill two pages, and no more could be made")
	}
	s.Say("save large_page = items")
	query, fits := script.Values{limit.Name: strconv.Itoa(size)}, "items length <= "+strconv.Itoa(size)
	s.Look(l.call(query))
	if page := lists.Find(queryOf(op), isPageNumber); page.Name != "" && !s.Holds(fits) { // Some page only when asked for a page.
		query[page.Name] = "1"
		s.Look(l.call(query))
	}
	s.Say("expect success")
	s.Say("expect %s", fits)
	if lists.Find(queryOf(op), isPosition).Name == "" {
		s.Say("expect items length == %d", size)
		return op.Route() + " lists as many items as " + limit.Name + " allows"
	}
	s.Say("expect pages hold {{large_page}}")
	return op.Route() + " keeps to its " + limit.Name + ", and its pages neither repeat nor skip an item"
}
