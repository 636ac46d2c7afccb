package model

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// followLinks lets the links of a creation's response say which paths take its item, and by which field.
func (a *API) followLinks() {
	for _, r := range a.Resources {
		if r.Create == nil {
			continue
		}
		for _, response := range r.Create.Get("responses").Pairs() {
			for _, link := range a.Lookup(response, "links").Pairs() {
				a.follow(r, a.Resolve(link))
			}
		}
	}
}

func (a *API) follow(r *Resource, link openapi.Value) {
	id, ref := link.Get("operationId").Text(), strings.NewReplacer("~1", "/", "%7B", "{", "%7D", "}").Replace(link.Get("operationRef").Text())
	target := a.Find(func(op *Operation) bool {
		return id != "" && op.Model.GetOperationId() == id || strings.EqualFold(ref, "#/paths/"+op.Path+"/"+op.Method)
	})
	if target == nil {
		return
	}
	for _, slot := range target.KeySlots() {
		written := cmp.Or(link.Get("parameters", slot.Name).Text(), link.Get("parameters", "path."+slot.Name).Text())
		_, pointer, isField := strings.Cut(written, ".body#/")
		stem, owner := ReferenceStem(path.Base(pointer)), a.owners[slot.shape]
		// A link from an order to its customer says nothing of orders.
		if isField && (owner == r || owner == nil && (stem == "" || stem == text.Fold(r.Singular))) {
			a.owners[slot.shape], r.Links[slot.Name] = r, strings.ReplaceAll(pointer, "/", ".")
		}
	}
}

// relate says what feeds each path parameter, once all resources are known.
func (a *API) relate() {
	rank := func(r *Resource) int {
		if r.Create == nil {
			return -2*len(r.List.Slots) - 1000
		}
		return -2*len(r.Create.Slots) + 100*min(len(r.Keys), 1) + min(len(r.Name)-len(r.Singular), 1)
	}
	for _, r := range a.Resources {
		if stem := text.Fold(r.Singular); cmp.Or(r.Create, r.List) != nil && (a.byStem[stem] == nil || rank(r) > rank(a.byStem[stem])) {
			a.byStem[stem] = r
		}
	}
	for _, op := range a.Operations {
		a.fillSlots(op)
		op.Envelope = envelopeOf(op)
		if r := op.Subject; r != nil && op.Resource == nil && !op.IsSafe() {
			r.Actions = append(r.Actions, op)
		}
	}
	for _, r := range a.Resources {
		if r.Create != nil && r.Keys == nil && r.Create.Response != nil && r.Create.Response.Properties != nil {
			if r.Kind = lists.Find(a.Resources, r.isKindOf); r.Kind != nil {
				r.Read, r.Remove, r.Keys = r.Kind.Read, r.Kind.Remove, r.Kind.Keys
			}
		}
	}
}

func (a *API) fillSlots(op *Operation) {
	for end := len(op.Slots); end > 0; {
		keys := op.Slots[end-1-op.Slots[end-1].Key : end]
		end -= len(keys)
		last := keys[len(keys)-1]
		r, isGuess := a.owners[last.shape], false
		// /playlists/{id}/tracks/{track} takes a track that was made elsewhere.
		if last.shape != "" &&
			(r == nil || r.Create == nil && (r.List == nil || !op.IsSafe() || namesUser(last.Name) || a.Beside(op, http.MethodPut) != nil)) {
			named := cmp.Or(a.Named(last.Name), a.byStem[text.Fold(a.singular(path.Base(path.Dir(last.shape))))])
			if named == r {
				named = a.userNamed(WordsOf(last.Name))
			}
			if named != nil && named != r && max(len(named.Keys), 1) == len(keys) && (r == nil || end > 0 || op.IsOnSelf) {
				r, isGuess = named, true
			}
		}
		if r != nil && r.Keys == nil {
			r.Keys = keys
		}
		for i := range keys {
			keys[i].Resource, keys[i].IsGuess = r, isGuess
		}
		op.Subject = cmp.Or(op.Subject, r)
	}
}

// isKindOf reports whether a creation with no item path of its own makes the items of another resource.
func (r *Resource) isKindOf(other *Resource) bool {
	if other.Kind != nil || other.Create == nil || other.Create.Response != r.Create.Response || cmp.Or(other.Read, other.Remove) == nil {
		return false
	}
	if !slices.ContainsFunc(r.Create.Slots, func(slot Slot) bool { return slot.Resource == other }) {
		return true
	}
	// Under such an item, the answer may be that very item.
	return r.Create.Mentions("copy", "duplicate", "clone", "fork", "forks") ||
		r.Create.Body.Requires("name") && other.Create.Body.Requires("name") && !r.Create.isPlural()
}

// envelopeOf tells {"note": {…}} from a PATCH whose one field is an object.
func envelopeOf(op *Operation) string {
	if op.Body == nil {
		return ""
	}
	for _, p := range op.Body.Properties {
		isOnly, r := len(op.Body.Properties) == 1, op.Resource
		isNamed := r != nil && (text.Fold(p.Name) == text.Fold(r.Singular) || r.Create != nil && r.Create.Envelope == p.Name)
		if p.Type == "object" && (p.Name == "data" && (isOnly || p.Open) ||
			isOnly && (isNamed || op.Method == http.MethodPost || p.Name == "user")) {
			return p.Name
		}
	}
	return ""
}

// Named finds the resource that a name such as author, main_author_id or tags suggests, or nil.
func (a *API) Named(name string) *Resource {
	words := WordsOf(name)
	if len(words) > 1 && words.EndIn("id", "ids", "uuid", "name", "slug", "key", "url") {
		words = words[:len(words)-1]
	}
	for start := range words {
		if r := a.byStem[a.singular(strings.Join(words[start:], ""))]; r != nil {
			return r
		}
	}
	return a.userNamed(words)
}

func namesUser(parameter string) bool {
	return text.OneOf(text.Fold(parameter), "user", "username", "collaborator")
}

func (a *API) userNamed(words Words) *Resource {
	if words.EndIn("user", "users", "username", "owner", "assignee", "assignees", "member", "collaborator") {
		return cmp.Or(a.Accounts, a.byStem["user"])
	}
	return nil
}

// Referred finds the resource that a field surely refers to, or nil: by a name such as authorId, or a bare name with the type of an id.
func (a *API) Referred(name string, own *schema.Schema, isInList bool) *Resource {
	if stem := ReferenceStem(name); stem != "" {
		return cmp.Or(a.Named(name), a.byStem[stem])
	}
	const fewIDs = 1e6
	isID := own.Type == "integer" && (own.Maximum == nil || *own.Maximum > fewIDs) || own.Format == "uuid" || own.Format == "uri"
	if r := a.byStem[a.singular(text.Fold(name))]; isID && r != nil && (isInList || text.Fold(name) == text.Fold(r.Singular)) {
		return r // A plural beside a number, such as seats, is a count.
	}
	if WordsOf(name).EndIn("id", "uuid", "name", "username", "slug", "key", "code", "title", "email", "number", "path", "date", "version") {
		return nil // Things of many sorts have one of their own.
	}
	return a.KeyedBy(name)
}

// KeyedBy finds the resource whose items are made with a field, such as sku, and are then found by it. It is nil if there is none.
func (a *API) KeyedBy(name string) *Resource {
	return lists.Find(a.Resources, func(r *Resource) bool {
		return r.IsKey(name) && r.Create != nil && len(r.Create.Slots) == 0 && RecordIn(r.Create.Body, name) != nil
	})
}

// IsKey reports whether a field has the name of the one parameter that names an item.
func (r *Resource) IsKey(field string) bool {
	return len(r.Keys) == 1 && text.Fold(r.Keys[0].Name) == text.Fold(field)
}

// RecordIn finds, through a reply's envelopes, the schema with most of some fields. It is nil if none has any.
func RecordIn(reply *schema.Schema, names ...string) (best *schema.Schema) {
	const widest = 200
	wanted := map[string]bool{}
	for _, name := range names {
		wanted[name] = true
	}
	queue, most := []*schema.Schema{reply}, 0
	for i := 0; i < len(queue) && i < widest; i++ {
		if queue[i] == nil {
			continue
		}
		queue = append(queue, queue[i].Items)
		count := 0
		for _, property := range queue[i].Properties {
			if wanted[property.Name] {
				count++
			} else if property.Properties != nil || property.Items != nil {
				queue = append(queue, property.Schema)
			}
		}
		if count > most {
			best, most = queue[i], count
		}
	}
	return best
}
