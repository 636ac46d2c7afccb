package probes

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gertd/go-pluralize"

	"github.com/specreferee/referee/internal/behavior/schema"
	"github.com/specreferee/referee/internal/openapi"
	"github.com/specreferee/referee/internal/text"
)

type operation struct {
	*openapi.Operation
	method, path string
	// foldedName holds the end of its path and its id.
	foldedName string
	// resource is the one that it creates, lists, reads, updates or deletes, if any.
	resource      *resource
	takesPassword bool
}

// resource is a kind of thing that an API keeps. Any of its operations may be missing.
type resource struct {
	name, singular             string
	create, list, read, remove *operation
	updates                    []*operation
	// parameter is the name of its id in a path.
	parameter string
	// hasItemPath says that one of its operations takes its id.
	hasItemPath bool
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

func (op *operation) isSafe() bool {
	return op.method == http.MethodGet || op.method == http.MethodHead || op.method == http.MethodOptions
}

func (op *operation) documents(status string) bool { return op.Get("responses", status).Exists() }

// mentions reports whether the end of an operation's path or its id has one of some words.
func (op *operation) mentions(words ...string) bool {
	return text.ContainsAny(op.foldedName, words...)
}

func (d *drafter) findResources() {
	d.owners, d.itemShapes, d.byStem = map[string]*resource{}, map[string]bool{}, map[string]*resource{}
	hasItems := map[string]bool{}
	for _, source := range d.Operations {
		op := &operation{Operation: source, method: source.Model.GetMethod(), path: source.Model.GetPath()}
		op.foldedName, op.takesPassword = text.Fold(path.Base(op.path)+"/"+op.Model.GetOperationId()), d.takesPassword(op)
		d.operations = append(d.operations, op)
		for shape := shapeOf(op.path); strings.Contains(shape, "{}"); shape = path.Dir(shape) {
			hasItems[shape], d.itemShapes[shape[:strings.LastIndex(shape, "{}")]] = true, true
		}
		if op.method == http.MethodGet && parameterAtEnd(op.path) == "" {
			hasItems[shapeOf(op.path)+"/{}"] = hasItems[shapeOf(op.path)+"/{}"] || d.isListing(op)
		}
	}
	for _, op := range d.operations {
		if key := shapeOf(op.path) + "/{}"; parameterAtEnd(op.path) == "" && !op.isSession() && !op.mentions("search", "bulk", "batch") &&
			(op.method == http.MethodGet && hasItems[key] || op.method == http.MethodPost && (hasItems[key] || op.documents("201"))) {
			d.resourceAt(key).take(op, false)
		}
	}
	d.findItemOperations()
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
	for _, r := range d.resources {
		d.complete(r)
		if stem := text.Fold(r.singular); cmp.Or(r.create, r.list) != nil && (d.byStem[stem] == nil || len(r.name) > len(d.byStem[stem].name)) {
			d.byStem[stem] = r
		}
	}
}

func (d *drafter) isListing(op *operation) bool {
	reply := d.reply(op)
	return reply == nil || reply.Type == "array" || strings.HasSuffix(shapeOf(op.path), "s") && !op.mentions("settings", "status", "stats", "preferences")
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
	r.hasItemPath = r.hasItemPath || isItem && op.resource == r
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

// reply gives the schema of an operation's first successful response.
func (d *drafter) reply(op *operation) *schema.Schema {
	if op == nil {
		return nil
	}
	for status, response := range op.Get("responses").Pairs() {
		if strings.HasPrefix(status.Text(), "2") {
			_, body := d.Media(response)
			return d.Read(body)
		}
	}
	return nil
}

// recordIn finds, through a reply's envelopes, the schema with most of some fields. It is nil if none has any.
func recordIn(reply *schema.Schema, names []string) (best *schema.Schema) {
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

// referred finds the resource that a field such as authorId or tag_ids names.
func (d *drafter) referred(field string) (r *resource, isReference bool) {
	stem, isReference := referenceStem(field)
	if !isReference {
		return nil, false
	}
	for i := 0; i < len(stem) && r == nil; i++ {
		r = d.byStem[stem[i:]]
	}
	return r, true
}

func referenceStem(field string) (string, bool) {
	for _, ending := range []string{"Id", "ID", "_id", "-id", "Ids", "IDs", "_ids", "Uuid", "_uuid"} {
		if stem, found := strings.CutSuffix(field, ending); found && stem != "" {
			return text.Fold(stem), true
		}
	}
	return "", false
}
