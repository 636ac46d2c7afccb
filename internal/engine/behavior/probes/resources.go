package probes

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gertd/go-pluralize"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// resource is a kind of thing that an API keeps. Any of its operations may be missing.
type resource struct {
	name, singular             string
	create, list, read, remove *operation
	updates                    []*operation
	// parameter is the name of its id in a path.
	parameter string
	// listIsNamesake says that only a name ties the listing to it, so an item that is missing there proves no fault.
	listIsNamesake bool
	// readsBack says that a probe can read a new item again, by its id or in the listing.
	readsBack bool
}

var inflector = sync.OnceValue(pluralize.NewClient)

func shapeOf(written string) string {
	shape, _ := openapi.Template(strings.TrimRight(written, "/"))
	return shape
}

// parameterAtEnd gives the name of a parameter that is a path's whole last segment.
func parameterAtEnd(written string) string {
	last := path.Base(written)
	if strings.HasPrefix(last, "{") && strings.Index(last, "}") == len(last)-1 {
		return strings.Trim(last, "{}")
	}
	return ""
}

func (d *drafter) findResources() {
	d.owners, d.itemShapes, d.byStem = map[string]*resource{}, map[string]bool{}, map[string]*resource{}
	d.reads = map[string]*operation{}
	hasItems, posts := map[string]bool{}, map[string]*operation{}
	for _, source := range d.Operations {
		op := d.readOperation(source)
		d.operations = append(d.operations, op)
		if op.method == http.MethodPost && parameterAtEnd(op.path) == "" {
			posts[collectionKey(op)] = op
		}
		if op.method == http.MethodGet {
			d.reads[shapeOf(op.path)] = op
		}
		for shape := shapeOf(op.path); strings.Contains(shape, "{}"); shape = path.Dir(shape) {
			hasItems[shape], d.itemShapes[shape[:strings.LastIndex(shape, "{}")]] = true, true
		}
	}
	for _, op := range d.operations {
		if key := collectionKey(op); op.method == http.MethodGet && parameterAtEnd(op.path) == "" {
			hasItems[key] = hasItems[key] || op.isListing(posts[key] != nil)
		}
	}
	for _, op := range d.operations {
		key, isItem := collectionKey(op), parameterAtEnd(op.path) != ""
		post := posts[key]
		hasOwnItems := d.itemShapes[strings.TrimSuffix(key, "{}")]
		op.isStored = post != nil && hasItems[key] && (post.documents("201") || post.isPlural() || hasOwnItems && len(post.lastWords) > 1)
		isCollection := hasItems[key] && op.method == http.MethodGet || op.method == http.MethodPost && (hasItems[key] || op.documents("201"))
		if isCollection && !isItem && !op.isSession() && !op.isQuestion() {
			d.resourceAt(key).take(op, false)
		}
	}
	d.findItemOperations()
	d.joinListings()
}

// collectionKey gives the shape of an item's path, for that path and for its collection's.
func collectionKey(op *operation) string {
	if parameterAtEnd(op.path) != "" {
		return shapeOf(op.path)
	}
	return shapeOf(op.path) + "/{}"
}

// isQuestion tells a search, or a request about many items at once, from a collection.
func (op *operation) isQuestion() bool {
	if op.isStored || op.method != http.MethodPost {
		return op.isCalled("search", "bulk", "batch")
	}
	// Some frameworks answer any POST with 201, so that alone shows no creation.
	creates := op.documents("201") && (!op.isCalled("search") || op.reply().Property("id") != nil)
	return (op.isCalled("search") || op.mentions("search")) && !creates || op.mentions("bulk", "batch")
}

// joinListings lets GET /pots list what POST /shelves/{id}/pots creates, where nothing else reads it.
func (d *drafter) joinListings() {
	listings := map[string]*operation{}
	for _, r := range d.resources {
		if r.create == nil && r.list != nil && !strings.Contains(r.list.path, "{") {
			listings[shapeOf(r.list.path)] = r.list
		}
	}
	for _, r := range d.resources {
		if r.create == nil || r.list != nil || r.read != nil || !strings.Contains(r.create.path, "{") {
			continue
		}
		// The two paths share what comes before the parent's name, such as /v1.
		parent, _, _ := strings.Cut(r.create.path, "/{")
		r.list = listings[path.Join(path.Dir(parent), r.name)]
		r.listIsNamesake = r.list != nil
	}
}

// findItemOperations gives each resource the operations on one of its items, after which it is complete.
func (d *drafter) findItemOperations() {
	nested := map[string]*resource{}
	for _, r := range slices.Backward(d.resources) {
		if r.create != nil && strings.Contains(r.create.path, "{") {
			nested[r.name] = r
		}
	}
	for _, op := range d.operations {
		if parameterAtEnd(op.path) != "" {
			d.ownerOf(shapeOf(op.path), nested).take(op, true)
		}
	}
	for _, op := range d.operations {
		shape := shapeOf(op.path)
		op.subject = d.owners[shape[:strings.LastIndex(shape, "{}")+1]+"}"]
	}
	for _, r := range d.resources {
		d.complete(r)
		if stem := text.Fold(r.singular); cmp.Or(r.create, r.list) != nil && (d.byStem[stem] == nil || len(r.name) > len(d.byStem[stem].name)) {
			d.byStem[stem] = r
		}
	}
}

func (op *operation) isListing(takesPosts bool) bool {
	reply := op.reply()
	if reply == nil || reply.Type == "array" {
		return true
	}
	holdsList := slices.ContainsFunc(reply.Properties, func(p schema.Property) bool { return p.Items != nil && p.Items.Properties != nil })
	isSingle := op.lastWords.endIn("settings", "stats", "statistics", "preferences")
	// {"items": […], "total": 2} is a page, unless it has an id of its own, as a cart has.
	return op.isPlural() && !isSingle || holdsList && takesPosts && reply.Property("id") == nil
}

func (d *drafter) resourceAt(key string) *resource {
	if d.owners[key] == nil {
		name := strings.Trim(path.Base(path.Dir(key)), "{}/.")
		d.owners[key] = &resource{name: name, singular: inflector().Singular(name), parameter: "id"}
		d.resources = append(d.resources, d.owners[key])
	}
	return d.owners[key]
}

// ownerOf finds the resource of an item's path. /comments/{id} may be that of /posts/{id}/comments.
func (d *drafter) ownerOf(key string, nested map[string]*resource) *resource {
	own, namesake := d.owners[key], nested[path.Base(path.Dir(key))]
	if (own == nil || own.create == nil) && namesake != nil && strings.Count(key, "{}") == 1 {
		d.owners[key] = namesake
	}
	return d.resourceAt(key)
}

func (r *resource) take(op *operation, isItem bool) {
	slot := map[string]**operation{http.MethodGet: &r.list, http.MethodPost: &r.create}[op.method]
	if isItem {
		slot, r.parameter = map[string]**operation{http.MethodGet: &r.read, http.MethodDelete: &r.remove}[op.method], parameterAtEnd(op.path)
	}
	if isItem && (op.method == http.MethodPut || op.method == http.MethodPatch) {
		r.updates, op.resource = append(r.updates, op), r
	} else if slot != nil && *slot == nil {
		*slot, op.resource = op, r
	}
}

// complete takes a PUT for the creation where the client chooses the id.
func (d *drafter) complete(r *resource) {
	for _, update := range r.updates {
		canCreate := update.documents("201") || r.remove != nil && !update.documents("404")
		if r.create == nil && update.method == http.MethodPut && canCreate {
			r.create = update
		}
	}
	if d.ReadOnly {
		r.create = nil
	}
}

// referred finds the resource that a field such as authorId or tag_ids names.
func (d *drafter) referred(field string) (r *resource) {
	stem := referenceStem(field)
	for i := 0; i < len(stem) && r == nil; i++ {
		r = d.byStem[stem[i:]]
	}
	return r
}

func referenceStem(field string) string {
	for _, ending := range []string{"Id", "ID", "_id", "-id", "Ids", "IDs", "_ids", "Uuid", "_uuid"} {
		if stem, found := strings.CutSuffix(field, ending); found && stem != "" {
			return text.Fold(stem)
		}
	}
	return ""
}
