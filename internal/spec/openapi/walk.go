package openapi

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/yamltree"
)

// object is a place where the grammar expects an object of some kind.
type object struct {
	Value
	kind *kind
	// at is where people look for it: its key, or itself in a list.
	at *yamltree.Node
	// scope is the nearest enclosing schema with an $id.
	scope        *yamltree.Node
	parent       *object
	field, entry string
}

// name gives the object's path from the top, such as components.schemas.Loan.
func (o *object) name() string {
	var parts []string
	for ; o != nil; o = o.parent {
		parts = append(parts, o.entry, o.field)
	}
	slices.Reverse(parts)
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ".")
}

// Dangling is a reference that leads nowhere.
type Dangling struct {
	Ref   Value
	Cause string
	// Operation is the first one that reaches the reference, or nil if none does.
	Operation *Operation
}

// walker finds every object of a document once, through references too.
type walker struct {
	ctx      context.Context
	document *Document
	resolver *resolver
	seen     map[seenKey]bool
	// queue holds the targets of references, whose chains may be long.
	queue     []*object
	operation *Operation
	err       error
}

type seenKey struct {
	node *yamltree.Node
	kind *kind
}

// walkDocument takes the operations first, so that what they reach is theirs.
func (w *walker) walkDocument() error {
	root := w.document.Root
	for path, item := range root.Get("paths").Pairs() {
		if !isExtension(path.Value) {
			w.document.Operations = append(w.document.Operations, w.walkPath("paths", path, item)...)
		}
	}
	for name, item := range root.Get("webhooks").Pairs() {
		w.document.Webhooks = append(w.document.Webhooks, w.walkPath("webhooks", name, item)...)
	}
	w.operation = nil
	w.walk(&object{Value: root, kind: kinds()["root"], at: root.Node})
	w.drain()
	slices.SortStableFunc(w.document.Dangling, func(a, b Dangling) int { return a.rank() - b.rank() })
	return w.err
}

func (w *walker) drain() {
	for len(w.queue) > 0 {
		next := w.queue[0]
		w.queue = w.queue[1:]
		w.walk(next)
	}
}

func (w *walker) walk(o *object) {
	if w.err == nil {
		w.err = w.ctx.Err()
	}
	if w.err != nil || w.seen[seenKey{o.Node, o.kind}] {
		return
	}
	w.seen[seenKey{o.Node, o.kind}] = true
	w.document.objects = append(w.document.objects, o)
	if o.kind.name == "schema" && o.Get("$id").IsString() {
		o.scope = o.Node
	}
	if target := w.follow(o); target != nil {
		w.queue = append(w.queue, target)
	}
	if o.isPlainReference() {
		return
	}
	for key, value := range o.Pairs() {
		if f, _ := o.kind.field(key.Value); f.object != nil {
			w.walkField(o, f, key, value)
		}
	}
}

func (o *object) isPlainReference() bool {
	return o.kind.allowsReference() && !o.kind.keepsSiblings() && o.Get("$ref").Exists()
}

func (w *walker) walkField(parent *object, f field, key, value Value) {
	child := func(at, value Value, entry string) {
		w.walk(&object{Value: value, kind: f.object, at: at.Node, scope: parent.scope, parent: parent, field: key.Value, entry: entry})
	}
	switch {
	case f.inList:
		for i, item := range value.Items() {
			child(item, item, strconv.Itoa(i))
		}
	case f.inMap:
		for name, item := range value.Pairs() {
			child(name, item, name.Value)
		}
	default:
		child(key, value, "")
	}
}

// follow resolves an object's $ref, and gives the object that it names.
func (w *walker) follow(o *object) *object {
	ref := o.Get("$ref")
	if !ref.IsString() || !o.kind.allowsReference() {
		return nil
	}
	if known, tried := w.document.targets[o.Node]; tried && !known.Exists() {
		return nil
	}
	target, cause, err := w.resolver.resolve(w.ctx, ref, o.scope)
	if err != nil {
		w.err = err
		return nil
	}
	if cause == "" && w.closesLoop(o.Value, target.Value) {
		cause = ref.Value + " starts a loop of references, or a chain of more than " + strconv.Itoa(maxChain)
	}
	if cause != "" {
		w.document.targets[o.Node] = Value{}
		w.document.Dangling = append(w.document.Dangling, Dangling{Ref: ref, Cause: cause, Operation: w.operation})
		return nil
	}
	w.document.targets[o.Node] = target.Value
	target.kind = o.kind
	return &target
}

// maxChain bounds references to references, which keeps following them linear.
const maxChain = 100

// closesLoop keeps loops out of the targets, so that following them always ends.
func (w *walker) closesLoop(holder, target Value) bool {
	for range maxChain {
		if !target.Exists() || target.Node == holder.Node {
			return target.Exists()
		}
		target = w.document.Target(target)
	}
	return true
}
