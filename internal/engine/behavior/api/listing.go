package api

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

const maxPages = 500

// listing checks that some page of a listing has an item, or that none has.
func (d *driver) listing(template step.Template, wanted bool) step.Work {
	return func(ctx context.Context, scene *step.Scene) error {
		first, item := d.last, scene.FillJSON(template)
		if err := succeeded(scene, first); err != nil {
			return err
		}
		found, pages, err := d.search(ctx, scene, first, item)
		switch {
		case err != nil || found == wanted:
			return err
		case found:
			return step.Fail("%s still lists %s", first, scene.Show(item))
		case pages > 1:
			return step.Fail("%s did not come back on any of the %d pages of %s", scene.Show(item), pages, first)
		}
		return step.Fail("%s did not come back from %s, which answered %s", scene.Show(item), first, first.shown(scene))
	}
}

func (d *driver) search(ctx context.Context, scene *step.Scene, first *exchange, item any) (found bool, pages int, err error) {
	err = d.walk(ctx, scene, first, func(page *exchange) bool {
		pages++
		found = lists(page.value, item)
		return !found
	})
	return found, pages, err
}

// gather makes the last answer one list of the items of all its pages.
func (d *driver) gather(ctx context.Context, scene *step.Scene) error {
	if d.last == nil {
		return errNoResponse
	}
	if err := succeeded(scene, d.last); err != nil {
		return err
	}
	whole, items := *d.last, []any{}
	err := d.walk(ctx, scene, d.last, func(page *exchange) bool {
		items = append(items, itemsOf(page.value)...)
		return true
	})
	whole.value, whole.text = items, step.Encode(items)
	d.last = &whole
	return err
}

// walk visits each page of a listing once, until visit gives false.
func (d *driver) walk(ctx context.Context, scene *step.Scene, page *exchange, visit func(*exchange) bool) (err error) {
	evidence, seen := len(scene.Transcript), map[string]bool{}
	turner := pager{parameters: d.documented.queryNames(page)}
	for {
		items := itemsOf(page.value)
		content := step.Encode(items)
		// Page 1 may be the first page again, since some listings count from 0.
		if seen[content] && turner.page != 1 || len(seen) > 0 && len(items) == 0 || !seen[content] && !visit(page) || len(items) == 0 {
			return nil
		}
		if seen[content] = true; len(seen) > maxPages {
			return step.Block("%s has more than %d pages; save the contract, and give this step a filter", page, maxPages)
		}
		next := turner.next(page, len(items))
		if next == nil {
			return nil
		}
		if !egress.SameOrigin(next, d.setting.URL) { // A server behind a proxy may not know its own address.
			next.Scheme, next.Host = d.setting.URL.Scheme, d.setting.URL.Host
		}
		scene.Transcript = scene.Transcript[:evidence] // The first page and the last are enough.
		if page, err = d.send(ctx, scene, http.MethodGet, next, body{}); err != nil {
			return err
		}
		if page.status >= http.StatusInternalServerError || page.status == http.StatusTooManyRequests {
			return succeeded(scene, page)
		}
		if page.status >= http.StatusBadRequest {
			return nil // Some listings refuse a page past their last.
		}
	}
}

func lists(value, item any) bool {
	fields, isObject := item.(map[string]any)
	if !isObject {
		return slices.ContainsFunc(itemsOf(value), func(listed any) bool { return same(item, listed) })
	}
	return slices.ContainsFunc(records(value), func(r *record) bool { return len(differing(fields, r.fields)) == 0 })
}

// itemsOf gives the list in a page: the longest of the outermost ones.
func itemsOf(value any) (longest []any) {
	if items, isList := value.([]any); isList {
		return items
	}
	for _, r := range records(value) {
		for name, field := range r.fields {
			if items, _ := field.([]any); len(items) > len(longest) && !r.inList && !text.OneOf(name, "links", "errors", "warnings") {
				longest = items
			}
		}
	}
	return longest
}

// pager finds the next page of a listing: by a link, a cursor, a page number or an offset.
type pager struct {
	// parameters are the listing's documented query parameters.
	parameters   []string
	page, offset int
}

func (p *pager) parameter(names ...string) string {
	for _, wanted := range names {
		if at := slices.IndexFunc(p.parameters, func(name string) bool { return strings.Trim(text.Fold(name), "$") == wanted }); at >= 0 {
			return p.parameters[at]
		}
	}
	return ""
}

func (p *pager) next(e *exchange, count int) *url.URL {
	hints := envelopeOf(e.value)
	pointer := cmp.Or(scalar(hints, "nextCursor", "nextPageToken", "nextToken", "next", "nextUrl",
		"nextLink", "nextPageUrl", "@odata.nextLink", "endCursor", "continuationToken", "cursor", "after"),
		scalar(map[string]any{"next": cmp.Or(nextLink(e.header), e.header.Get("Next-Page"), e.header.Get("X-Next-Cursor"))}, "next"))
	written, _ := pointer.(string)
	if link, err := e.url.Parse(written); err == nil && text.ContainsAny(written, "://", "?") {
		return link
	}
	with := func(name string, value any) *url.URL {
		next, query := *e.url, e.url.Query()
		query.Set(name, step.Text(value))
		next.RawQuery = query.Encode()
		return &next
	}
	cursor := p.parameter("cursor", "pagetoken", "after", "startingafter", "nexttoken",
		"continuationtoken", "next", "afterid", "sinceid", "since", "marker", "page[after]", "page[cursor]")
	page, offset := p.parameter("page", "pagenumber", "pageindex", "pageno", "p", "page[number]"),
		p.parameter("offset", "skip", "start", "startindex", "page[offset]")
	last, _ := itemsOf(e.value)[count-1].(map[string]any)
	switch {
	case pointer != nil && (cursor != "" || page == "" && offset == ""):
		return with(cmp.Or(cursor, "cursor"), pointer)
	case page != "" || offset == "" && scalar(hints, "page", "currentPage") != nil:
		p.page++
		return with(cmp.Or(page, "page"), p.page)
	case offset != "" || scalar(hints, "offset") != nil:
		p.offset += count
		return with(cmp.Or(offset, "offset"), p.offset)
	case (strings.Contains(text.Fold(cursor), "after") || strings.HasSuffix(text.Fold(cursor), "id")) && scalar(last, "id") != nil:
		return with(cursor, scalar(last, "id"))
	}
	return nil
}

// envelopeOf gathers the fields that lie outside a page's items. A link's href stands for the link.
func envelopeOf(value any) map[string]any {
	fields := map[string]any{}
	for _, r := range records(value) {
		isItem := false
		for outer := r; outer != nil; outer = outer.parent {
			isItem = isItem || outer.inList
		}
		for name, field := range r.fields {
			if link, isObject := field.(map[string]any); isObject {
				field = link["href"]
			}
			if !isItem && fields[name] == nil {
				fields[name] = field
			}
		}
	}
	return fields
}

func nextLink(header http.Header) string {
	for link := range strings.SplitSeq(strings.Join(header.Values("Link"), ","), "<") {
		if address, relation, _ := strings.Cut(link, ">"); strings.Contains(strings.ReplaceAll(relation, `"`, ""), "rel=next") {
			return address
		}
	}
	return ""
}
