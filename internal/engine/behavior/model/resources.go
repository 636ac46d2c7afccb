package model

import (
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// Resource is a kind of thing that an API keeps. Any of its operations may be missing.
type Resource struct {
	Name, Singular             string
	Create, List, Read, Remove *Operation
	Updates                    []*Operation
	// Actions are the other writes to one of its items, such as POST /orders/{id}/pay.
	Actions []*Operation
	// PublicList is a listing beside its items' path, where they are created under another.
	PublicList *Operation
	// Kind is the resource whose Read and Remove it borrows, as POST /orgs/{org}/repos makes what /repos/{owner}/{repo} reads.
	Kind *Resource
	// Keys are the path parameters that name an item, if any path does.
	Keys []Slot
	// KeyFields names the field of an answer that fills each key. It is nil until a run has found out.
	KeyFields []string
	// HasOddKeys says that the run could not tell how to write them in a path, so a 404 proves no fault.
	HasOddKeys bool
	// Links gives, by a key's name, the field that an OpenAPI link says fills it.
	Links map[string]string
	// ListIsNamesake says that only a name ties the listing to it, so an item that is missing there proves no fault.
	ListIsNamesake bool
}

func (a *API) findResources() {
	hasItems, posts := maps.Clone(a.itemShapes), map[string]*Operation{}
	for _, op := range a.Operations {
		if op.Method == http.MethodPost && !op.isItem {
			posts[op.collectionKey()] = op
		}
	}
	for _, op := range a.Operations {
		if key := op.collectionKey(); op.Method == http.MethodGet && !op.isItem {
			hasItems[key] = hasItems[key] || op.isListing(posts[key] != nil)
		}
	}
	for _, op := range a.Operations {
		key := op.collectionKey()
		post := posts[key]
		op.isStored = post != nil && hasItems[key] && (post.Documents("201") || post.isPlural() || a.itemShapes[key] && len(post.lastWords) > 1)
		if op.isCollection(hasItems[key]) && !op.isSession() && !op.isQuestion() {
			a.resourceAt(key).take(op)
		}
	}
	a.followLinks()
	a.findItemOperations()
	a.joinListings()
}

func (op *Operation) isCollection(hasItems bool) bool {
	isCreation := hasItems || op.Documents("201") || len(op.Slots) == 0 && op.Get("responses", "200", "links").Exists()
	return !op.isItem && (hasItems && op.Method == http.MethodGet || isCreation && op.Method == http.MethodPost)
}

// isQuestion tells a search, or a request about many items at once, from a collection.
func (op *Operation) isQuestion() bool {
	if op.isStored || op.Method != http.MethodPost {
		return op.IsCalled("search", "bulk", "batch")
	}
	// Some frameworks answer any POST with 201, so that alone shows no creation.
	creates := op.Documents("201") && (!op.IsCalled("search") || op.Reply().Property("id") != nil)
	return (op.IsCalled("search") || op.Mentions("search")) && !creates || op.Mentions("bulk", "batch")
}

// joinListings lets GET /pots list what POST /shelves/{id}/pots creates, where nothing else reads it.
func (a *API) joinListings() {
	listings := map[string]*Operation{}
	for _, r := range a.Resources {
		if r.Create == nil && r.List != nil && !strings.Contains(r.List.Path, "{") {
			listings[r.List.shape] = r.List
		}
	}
	for _, r := range a.Resources {
		if r.Create == nil || r.List != nil || r.Read != nil || !strings.Contains(r.Create.Path, "{") {
			continue
		}
		// The two paths share what comes before the parent's name, such as /v1.
		parent, _, _ := strings.Cut(r.Create.Path, "/{")
		r.List = listings[path.Join(path.Dir(parent), r.Name)]
		r.ListIsNamesake = r.List != nil
	}
}

func (op *Operation) isListing(takesPosts bool) bool {
	reply := op.Reply()
	if reply == nil || reply.Type == "array" {
		return true
	}
	holdsList := slices.ContainsFunc(reply.Properties, func(p schema.Property) bool { return p.Items != nil && p.Items.Properties != nil })
	isSingle := op.lastWords.EndIn("settings", "stats", "statistics", "preferences")
	// {"items": […], "total": 2} is a page, unless it has an id of its own, as a cart has.
	return op.isPlural() && !isSingle || holdsList && takesPosts && reply.Property("id") == nil
}

// findItemOperations gives each resource the operations on one of its items, first those beside its collection.
func (a *API) findItemOperations() {
	creators := map[string][]*Resource{}
	for _, r := range a.Resources {
		if r.Create != nil {
			creators[r.Name] = append(creators[r.Name], r)
		}
	}
	var elsewhere []*Operation
	for _, op := range a.Operations {
		if own := a.owners[op.shape]; op.isItem && own != nil && own.Create != nil {
			own.take(op)
		} else if op.isItem {
			elsewhere = append(elsewhere, op)
		}
	}
	for _, op := range elsewhere {
		a.ownerOf(op, creators).take(op)
	}
	for _, r := range a.Resources {
		a.complete(r)
	}
}

func (a *API) resourceAt(key string) *Resource {
	if a.owners[key] == nil {
		name := strings.Trim(path.Base(path.Dir(key)), "{}/.")
		a.owners[key] = &Resource{Name: name, Singular: inflector().Singular(name), Links: map[string]string{}}
		a.Resources = append(a.Resources, a.owners[key])
	}
	return a.owners[key]
}

// ownerOf finds the resource of an item's path. /comments/{id} may be that of /posts/{id}/comments.
func (a *API) ownerOf(op *Operation, creators map[string][]*Resource) *Resource {
	own, folder := a.owners[op.shape], path.Dir(op.shape)
	parents := folder[:strings.LastIndex(folder, "}")+1]
	var best *Resource
	for _, r := range creators[path.Base(folder)] {
		fits := strings.HasPrefix(r.Create.shape, parents) && areAlike(r.Create.Response, a.Beside(op, http.MethodGet).Reply()) &&
			(r.Read == nil || a.Beside(op, http.MethodGet) == nil)
		if fits && (best == nil || len(r.Create.Slots) < len(best.Create.Slots)) {
			best = r
		}
	}
	if best != nil && (own == nil || own.Create == nil) {
		if a.owners[op.shape] = best; own != nil {
			best.PublicList = own.List
		}
	}
	return a.resourceAt(op.shape)
}

// areAlike reports whether two replies may be about one sort of thing.
func areAlike(a, b *schema.Schema) bool {
	if a == nil || b == nil {
		return true
	}
	if b.Type == "array" && a.Type != "array" {
		return false
	}
	shared := lists.Count(a.Properties, func(p schema.Property) bool { return b.Property(p.Name) != nil })
	return 2*shared >= min(len(a.Properties), len(b.Properties))
}

func (r *Resource) take(op *Operation) {
	slot := map[string]**Operation{http.MethodGet: &r.List, http.MethodPost: &r.Create}[op.Method]
	if op.isItem {
		slot = map[string]**Operation{http.MethodGet: &r.Read, http.MethodDelete: &r.Remove}[op.Method]
		if r.Keys == nil {
			r.Keys = op.KeySlots()
		}
	}
	if op.isItem && (op.Method == http.MethodPut || op.Method == http.MethodPatch) {
		r.Updates, op.Resource = append(r.Updates, op), r
	} else if slot != nil && *slot == nil {
		*slot, op.Resource = op, r
	}
}

// complete takes a write to an item's path for the creation, where the client chooses the id.
func (a *API) complete(r *Resource) {
	if r.Create == nil && r.Read != nil {
		if post := a.Beside(r.Read, http.MethodPost); post != nil && post.Documents("201") {
			r.Create, post.Resource = post, r
		}
	}
	for _, update := range r.Updates {
		canCreate := update.Documents("201") || r.Remove != nil && !update.Documents("404")
		isLink := namesUser(r.Keys[0].Name) && r.Singular != "user" && len(r.Keys) == 1 && // PUT /blocks/{username} makes no user.
			slices.ContainsFunc(a.Resources, func(other *Resource) bool { return other.Name == "users" })
		if r.Create == nil && update.Method == http.MethodPut && canCreate && !isLink {
			r.Create = update
		}
	}
	if a.Request.GetReadOnly() {
		r.Create = nil
	}
}
