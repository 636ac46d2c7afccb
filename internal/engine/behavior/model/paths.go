package model

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// Slot is a parameter of a path, with what feeds it.
type Slot struct {
	Parameter
	// Resource is that whose item it names, or nil, and Key says which of that resource's keys it takes.
	Resource *Resource
	Key      int
	// IsGuess says that only a name ties it to the resource, so a 404 proves no fault.
	IsGuess bool
	// shape is that of the path up to the item, or empty if it can name none.
	shape string
}

func plainShape(written string) string {
	shape, _ := openapi.Template(strings.TrimRight("/"+strings.TrimPrefix(written, "/"), "/"))
	return shape
}

// readPaths finds each path's slots.
// Parameters in a row are one item's keys, as in /repos/{owner}/{repo}, if the first names nothing alone.
func (a *API) readPaths() {
	namesItem := map[string]bool{}
	for _, op := range a.Operations {
		if namesItem[plainShape(op.Path)] = true; op.Method == http.MethodPost {
			namesItem[plainShape(op.Path)+"/{}"] = true
		}
	}
	for _, op := range a.Operations {
		op.readSlots(namesItem)
		a.atShape[op.shape] = append(a.atShape[op.shape], op)
		for _, slot := range op.Slots {
			a.itemShapes[slot.shape] = true
		}
	}
}

func (op *Operation) readSlots(namesItem map[string]bool) {
	plain := ""
	for segment := range strings.FieldsFuncSeq(op.Path, func(r rune) bool { return r == '/' }) {
		shape, names := openapi.Template(segment)
		joins, folder := shape == "{}" && op.isItem && !namesItem[plain], op.shape
		if plain, op.isItem = plain+"/"+shape, shape == "{}"; !joins {
			op.shape += "/" + shape
		}
		for i, name := range names {
			slot := Slot{Parameter: lists.Find(op.Parameters, func(p Parameter) bool { return p.In == "path" && p.Name == name })}
			slot.Name, slot.Schema = name, cmp.Or(slot.Schema, &schema.Schema{Type: "string"})
			if joins {
				slot.shape, slot.Key = folder, op.Slots[len(op.Slots)-1].Key+1
			} else if i == 0 { // The second parameter of {base}...{head} is no item's id.
				slot.shape = folder + "/{}"
			}
			op.Slots = append(op.Slots, slot)
		}
	}
}

// KeySlots gives the slots that name the last item of its path.
func (op *Operation) KeySlots() []Slot {
	if len(op.Slots) == 0 {
		return nil
	}
	return op.Slots[len(op.Slots)-1-op.Slots[len(op.Slots)-1].Key:]
}

// collectionKey gives the shape of an item's path, for that path and for its collection's.
func (op *Operation) collectionKey() string {
	if op.isItem {
		return op.shape
	}
	return op.shape + "/{}"
}

// readServer takes the path of an operation's first server. A path in the target's URL stands for that of the document's.
func (a *API) readServer(op *Operation) {
	rootHost, root := firstServer(a.Root.Get("servers"))
	host, own := rootHost, root
	if op.Servers.Len() > 0 {
		host, own = firstServer(op.Servers)
	}
	op.IsElsewhere = host != "" && rootHost != "" && host != rootHost
	_, address, _ := strings.Cut("//"+a.Request.GetUrl(), "://")
	if address = strings.TrimRight(address, "/"); !strings.Contains(address, "/") {
		op.Base = own
	} else if own != root && strings.HasSuffix(address, root) {
		op.Base = strings.Repeat("/..", strings.Count(root, "/")) + own
	}
}

func firstServer(servers openapi.Value) (host, base string) {
	for _, server := range servers.Items() {
		written := server.Get("url").Text()
		for name, variable := range server.Get("variables").Pairs() {
			written = strings.ReplaceAll(written, "{"+name.Text()+"}", variable.Get("default").Text())
		}
		if address, err := url.Parse(written); err == nil && (address.Path == "" || strings.HasPrefix(address.Path, "/")) {
			return address.Host, strings.TrimRight(address.EscapedPath(), "/")
		}
		break
	}
	return "", ""
}
