package api

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// Answer is a response as the target gave it. Nothing in it is masked.
type Answer struct {
	Status int
	Path   string
	Text   string
	// Value is the body as JSON, and Sent that of the request. Either may be nil.
	Value, Sent any

	exchange *exchange
}

func (d *driver) Answer() *Answer { return d.last.answer() }

func (e *exchange) answer() *Answer {
	if e == nil {
		return nil
	}
	return &Answer{Status: e.status, Path: e.url.Path, Text: e.text, Value: e.value, Sent: e.sent.fields, exchange: e}
}

func (d *driver) Recall(answer *Answer) {
	if d.last = nil; answer != nil {
		d.last = answer.exchange
	}
}

// IsSuccess reports whether there is an answer, and `expect success` would hold.
func (a *Answer) IsSuccess() bool {
	return a != nil && (a.Status/100 == 2 || a.Status/100 == 3 && a.exchange.header.Get("Location") != "")
}

// IsDenial reports whether there is an answer, and it refuses the user.
func (a *Answer) IsDenial() bool { return a != nil && isDenial(a.Status) }

// Record gives the object that the answer is about, out of its envelopes: the one most like what was sent, or a listing's first.
func (a *Answer) Record() map[string]any {
	if a == nil {
		return nil
	}
	for _, r := range a.exchange.candidates() {
		if _, isEnvelope := r.fields["data"].(map[string]any); !isEnvelope || r.fields["id"] != nil {
			return r.fields
		}
	}
	return nil
}

// Items gives the items of a page of a listing.
func (a *Answer) Items() []any { return itemsOf(a.Value) }

// candidates lists a response's records, first those that it is likely to be about.
func (e *exchange) candidates() []*record {
	sent, _ := e.sent.fields.(map[string]any)
	all := records(e.value)
	if best, lacking := closest(e.value, unwrapped(sent)); best != nil && len(lacking) < len(unwrapped(sent)) {
		return slices.Concat([]*record{best, cmp.Or(best.parent, best)}, all)
	}
	isItem := len(all) > 0 && !all[0].inList && scalar(all[0].fields, "id", "uuid") != nil
	if at := slices.IndexFunc(all, func(r *record) bool { return r.inList }); at >= 0 && e.sent.content == nil && !isItem {
		return all[at:]
	}
	return all
}

// fieldIn finds a field, such as total or owner.login, in any spelling, in the first record that has it.
func fieldIn(all []*record, name string) (any, bool) {
	for _, r := range all {
		if value, has := r.fields[name]; has {
			return value, true
		}
		value, found := any(r.fields), true
		for part := range strings.SplitSeq(name, ".") {
			if value, found = spelledAnyhow(value, part); !found {
				break
			}
		}
		if found {
			return value, true
		}
	}
	return nil, false
}

func spelledAnyhow(object any, name string) (value any, found bool) {
	fields, _ := object.(map[string]any)
	first := ""
	for own, field := range fields {
		if text.Fold(own) == text.Fold(name) && (!found || own < first) {
			first, value, found = own, field, true
		}
	}
	return value, found
}

// identifier finds what names the record that a response is about, for a path parameter of some name.
func (e *exchange) identifier(name string) (any, bool, error) {
	if e.status/100 != 2 {
		return nil, false, step.Fail("%s answered %d, which gives no %s", e, e.status, name)
	}
	sent, _ := e.sent.fields.(map[string]any)
	candidates := e.candidates()
	switch value, isShown := fieldIn(candidates, name); {
	case isShown && strings.Contains(name, "."):
		return value, true, nil
	case !isShown && name != "id" && scalar(sent, name) != nil:
		return scalar(sent, name), true, nil
	}
	singular := strings.TrimSuffix(path.Base(e.url.Path), "s")
	for _, r := range candidates {
		if id := scalar(r.fields, name, strings.TrimPrefix(text.Fold(name), singular), "id", singular+"id", "uuid"); id != nil {
			return id, true, nil
		}
	}
	link, _ := scalar(e.answer().Record(), "url", "self", "href", "@id").(string)
	if location, err := url.Parse(cmp.Or(e.header.Get("Location"), link)); err == nil && location.Path != "" {
		if id, _ := step.Decode(path.Base(location.Path)); scalar(map[string]any{name: id}, name) != nil {
			return id, true, nil
		}
		return path.Base(location.Path), true, nil
	}
	bare := e.value // The answer may be the id itself, or a listing of bare names.
	if items := itemsOf(e.value); len(items) > 0 && e.method == http.MethodGet {
		bare = items[0]
	}
	if id := cmp.Or(scalar(sent, name), scalar(map[string]any{name: bare}, name)); id != nil {
		return id, true, nil
	}
	if e.method == http.MethodGet && len(itemsOf(e.value)) == 0 {
		return nil, false, step.Block("%s lists nothing, and the run cannot make such an item; put one there first", e)
	}
	return nil, false,
		step.Block("the answer to %s names no %s, in its body or its Location header; save the contract, and say where to find one", e, name)
}
