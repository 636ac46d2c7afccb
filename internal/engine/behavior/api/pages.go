package api

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// readListed reads `listed "price" of {"id": 7}`: a field of the item of a listing that has some fields.
func (d *driver) readListed(s *step.Scanner) *step.Subject {
	name := string(s.Text())
	if !s.Take("of") {
		s.Refuse(`write listed "FIELD" of {…}`)
	}
	mark := s.JSON()
	return d.subject(step.Subject{}, func(scene *step.Scene) (any, bool, error) {
		wanted := scene.FillJSON(mark)
		for _, item := range itemsOf(d.last.value) {
			if same(wanted, item) {
				value := FieldOf(item, name)
				return value, value != nil, nil
			}
		}
		return nil, false, nil
	})
}

// FieldOf gives a field of an item, such as price or owner.id, or nil. The first of a list stands for the list.
func FieldOf(item any, path string) any {
	for name := range strings.SplitSeq(path, ".") {
		fields, _ := item.(map[string]any)
		item = fields[name]
		if list, isList := item.([]any); isList {
			item = append(slices.Clone(list), nil)[0]
		}
	}
	return item
}

// pagesHold turns the pages of the last answer until each of some items has shown, and checks that none shows twice.
func (d *driver) pagesHold(template step.Template) step.Work {
	const fewestPages = 3
	return func(ctx context.Context, scene *step.Scene) error {
		first, owed, pages := d.last, map[string]int{}, 0
		if err := succeeded(scene, first); err != nil {
			return err
		}
		wanted, _ := scene.FillJSON(template).([]any)
		for _, item := range wanted {
			owed[identityOf(item)]++
		}
		find := func(is func(count int) bool) int {
			return slices.IndexFunc(wanted, func(item any) bool { return is(owed[identityOf(item)]) })
		}
		isMissing, isRepeated := func(count int) bool { return count > 0 }, func(count int) bool { return count < 0 }
		err := d.walk(ctx, scene, first, func(page *exchange) bool {
			pages++
			for _, item := range itemsOf(page.value) {
				owed[identityOf(item)]--
			}
			return find(isRepeated) < 0 && (find(isMissing) >= 0 || pages < fewestPages)
		})
		switch {
		case err != nil:
			return err
		case find(isRepeated) >= 0:
			return step.Fail("the pages of %s repeat %s", first, scene.Show(wanted[find(isRepeated)]))
		case find(isMissing) < 0:
			return nil
		case pages == 1 && !d.canTurn(first):
			return step.Block("nothing says how to reach the second page of %s", first)
		}
		return step.Fail("the pages of %s skip %s", first, scene.Show(wanted[find(isMissing)]))
	}
}

// canTurn reports whether a page leads to another, or says in so many words that there is none.
func (d *driver) canTurn(page *exchange) bool {
	turner, hints := pager{parameters: d.documented.queryNames(page)}, envelopeOf(page.value)
	count := len(itemsOf(page.value))
	return count == 0 || turner.next(page, count) != nil || slices.ContainsFunc(slices.Collect(maps.Keys(hints)), func(name string) bool {
		return strings.HasPrefix(text.Fold(name), "next") && hints[name] == nil
	})
}

func identityOf(item any) string {
	if fields, _ := item.(map[string]any); scalar(fields, "id", "uuid") != nil {
		return step.Encode(scalar(fields, "id", "uuid"))
	}
	return step.Encode(item)
}
