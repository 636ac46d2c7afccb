package openapi

import (
	"strings"
)

// declared is a place where a path item declares an operation.
type declared struct {
	*object
	method string
}

// walkPath gives the operations of a path item, those behind its $ref included.
func (w *walker) walkPath(section string, path, item Value) (operations []*Operation) {
	w.operation = nil
	holders := w.holdersOf(&object{Value: item, kind: kinds()["pathItem"], at: path.Node, field: section, entry: path.Value}, path)
	shared := w.document.Lookup(item, "parameters")
	for _, holder := range holders {
		for _, place := range w.declaredIn(holder, path) {
			key := Value{place.at, holder.file}
			if !place.IsMap() {
				w.unread(place.method+" "+path.Value, key, "it must be a mapping, but is "+place.Describe())
				continue
			}
			operation := newOperation(path, key, place.Value, shared, place.method)
			if operation.Servers = place.Get("servers"); operation.Servers.Len() == 0 {
				operation.Servers = w.document.Lookup(item, "servers")
			}
			operations = append(operations, operation)
			if section == "paths" {
				w.operation = operation
			}
			w.walk(place.object)
			w.walkField(holder, holder.kind.fields["parameters"], holder.Key("parameters"), holder.Get("parameters"))
			w.drain()
		}
	}
	return operations
}

// holdersOf gives a path item and those that its $ref leads to.
func (w *walker) holdersOf(item *object, path Value) (holders []*object) {
	for holder := item; holder != nil; holder = w.follow(holder) {
		holders = append(holders, holder)
	}
	switch last := holders[len(holders)-1]; {
	case last.Get("$ref").Exists():
		w.unread(path.Value, path, "its $ref "+last.Get("$ref").Text()+" leads nowhere")
	case !last.IsMap() && !last.IsNull():
		w.unread(path.Value, path, "it must be a mapping, but is "+last.Describe())
	}
	return holders
}

func (w *walker) declaredIn(holder *object, path Value) (places []declared) {
	for key, value := range holder.Pairs() {
		f, known := holder.kind.field(key.Value)
		add := func(at, operation Value, entry, method string) {
			place := &object{Value: operation, kind: f.object, at: at.Node, parent: holder, field: key.Value, entry: entry}
			places = append(places, declared{place, method})
		}
		switch {
		case !known && holder.kind.fields[strings.ToLower(key.Value)].isOperation():
			w.unread(key.Value+" "+path.Value, key, "OpenAPI writes the key as "+strings.ToLower(key.Value))
		case !f.isOperation():
		case !f.inMap:
			add(key, value, "", strings.ToUpper(key.Value))
		case !value.IsMap():
			w.unread(path.Value, key, "its "+key.Value+" must be a mapping, but is "+value.Describe())
		default:
			// These methods are sent as they are written.
			for method, operation := range value.Pairs() {
				add(method, operation, method.Value, method.Value)
			}
		}
	}
	return places
}

func (f field) isOperation() bool { return f.object != nil && f.object.name == "operation" }

func (w *walker) unread(name string, at Value, cause string) {
	w.document.Unread = append(w.document.Unread, Unread{Name: name, Cause: cause, Location: at.Location()})
}

func (d Dangling) rank() int {
	if d.Operation == nil {
		return 1
	}
	return 0
}
