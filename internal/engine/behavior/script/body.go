package script

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// body makes valid fields for a request, and gives them out of their envelope.
func (s *Script) body(r *request) {
	op := r.Op
	if r.body, r.record = r.Body, r.Record; op.MediaType == "" && r.With == nil || r.Body != "" {
		return
	}
	if strings.Contains(op.MediaType, "json-patch") {
		s.Lack("%s takes a JSON Patch, which cannot be made from a schema", op.Route())
	}
	if TakesFile(op) && extensionFor(op, "") != "" {
		r.body = "file " + s.FileFor(op, "")
		return
	}
	if takesAnyBytes(op) {
		r.body = `raw "{{random.` + r.label + `:40}}"`
		return
	}
	own := cmp.Or(op.Body.Property(op.Envelope), op.Body, &schema.Schema{Type: "object"})
	if r.Record == nil {
		w := s.want(r, own)
		made := s.sample(w, "", own)
		if own.Type != "object" {
			r.body = made.JSON
			return
		}
		r.record = s.complete(w, own, made.Fields)
	}
	if r.body = r.record.Object(); op.Envelope != "" {
		r.body = Fields{{Name: op.Envelope, JSON: r.body}}.Object()
	}
}

func takesAnyBytes(op *model.Operation) bool {
	return op.MediaType == "application/octet-stream" || op.MediaType == "text/markdown" || op.MediaType == "text/plain" && op.Body == nil
}

func (s *Script) want(r *request, own *schema.Schema) want {
	op, w := r.Op, want{request: r, label: r.label, variant: r.Variant}
	names := lists.Map(own.Properties, func(p schema.Property) string { return p.Name })
	w.shared = model.RecordIn(op.Response, names...) == own || op.Resource != nil && model.RecordIn(op.Resource.Read.Reply(), names...) == own
	if r.isUpdate() {
		w.earlier = append(Fields{}, r.subject().Fields...)
	}
	return w
}

// complete adds the fields that no schema lists: those that the call chose or the target asked for, and one to fill an open record.
func (s *Script) complete(w want, own *schema.Schema, record Fields) Fields {
	free := &schema.Schema{Loose: true}
	isNew := func(name string) bool {
		return !slices.Contains(record.flat().Names(), name) && !slices.ContainsFunc(w.Op.Parameters, func(p model.Parameter) bool {
			return p.Name == name && p.In == "query"
		})
	}
	for _, name := range slices.Sorted(maps.Keys(w.With)) {
		if w.With[name] != "" && isNew(name) {
			record = append(record, Field{Name: name, JSON: w.With[name], Schema: free})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.Op.Lesson.Fixes)) {
		if w.Op.Lesson.Fixes[name].Add && isNew(name) {
			f := s.sample(w, name, free)
			f.isFree = true
			record = append(record, f)
		}
	}
	if own.Open && len(record.Kept(nil)) == 0 && own.Property("name") == nil {
		record = append(record, Field{Name: "name", JSON: s.text(w, "name", free), Schema: free, isFree: true})
	}
	if w.Op.Method != http.MethodPatch || w.With != nil || len(record) <= 2 {
		return record
	}
	for i, f := range slices.Backward(record) { // One field is left out, to see that it stays as it was.
		if !f.Required && !f.MayVanish && w.earlier.Get(f.Name) != "" {
			return slices.Delete(record, i, i+1)
		}
	}
	return record
}

func (s *Script) properties(w want, object *schema.Schema) (all Fields) {
	for _, property := range object.Properties {
		isRequired, isServers := object.Requires(property.Name), w.shared && serverFills(property.Name)
		chosen, isChosen := w.With[property.Name]
		isWanted := isChosen || isRequired || w.Op.Lesson.Fixes[property.Name].Add ||
			(!isServers || len(object.Properties) == 1) && s.isWorthSending(w, property, len(object.Properties))
		if s.values > maxValues || !isWanted || chosen == "" && (isChosen || property.ReadOnly) {
			continue
		}
		f := s.property(w, property, all)
		f.Required, f.Ignored = isRequired, !isChosen && (isServers || property.Name == "id")
		f.MayVanish = f.MayVanish || f.Ignored
		all = append(all, f)
	}
	for _, name := range object.Required {
		if object.Property(name) == nil {
			all = append(all, s.sample(w, name, &schema.Schema{}))
		}
	}
	return all
}

func (s *Script) property(w want, p schema.Property, before Fields) Field {
	earlier := lists.Find(w.earlier, func(f Field) bool { return f.Name == p.Name })
	switch isKept := w.earlier != nil && w.depth == 1 && w.With[p.Name] == ""; {
	case isKept && p.Name == "id" && w.subject().ID != "":
		return Field{Name: p.Name, JSON: w.subject().ID, Schema: p.Schema}
	case isKept && earlier.JSON != "" && s.isIdentity(w.subject(), earlier):
		return earlier
	case isKept && p.Type == "string" && w.subject().isNamedBy(p.Name):
		return Field{Name: p.Name, JSON: `"` + w.subject().Keys[0] + `"`, Schema: p.Schema, MayVanish: true}
	case earlier.Fields != nil:
		w.earlier = earlier.Fields
	}
	if p.Type == "object" {
		w.label += "_" + strconv.Itoa(len(before))
	}
	// Two references to one resource, as in a transfer, mean two items.
	r := s.referred(w, p.Name, p.Schema)
	if used := s.inUse[r]; used != nil && used.IsOwn && used.ID != "" &&
		slices.ContainsFunc(before, func(f Field) bool { return strings.Contains(f.JSON, used.ID) }) {
		s.Another(r)
	}
	return s.sample(w, p.Name, p.Schema)
}

// isNamedBy reports whether a field that the item was not made with would rename it, as name does at /variables/{variablename}.
func (it *Item) isNamedBy(field string) bool {
	r := it.Resource
	// An earlier update has sent the key under that name.
	if len(it.Keys) != 1 || len(r.Keys) != 1 || r.Create == nil || !text.OneOf(it.Fields.Get(field), "", `"`+it.Keys[0]+`"`) {
		return false
	}
	return slices.Contains(r.KeyFields, field) || r.Create.IsItem() && strings.HasSuffix(text.Fold(r.Keys[0].Name), text.Fold(field))
}

// isIdentity tells the fields that name an item or sign its user in, which an update leaves as they are.
func (s *Script) isIdentity(it *Item, f Field) bool {
	names := slices.Concat(s.keyFields(it.Resource), []string{"id", "username", "sku", "isbn", "key"})
	if user := it.Maker; user != nil && user.Account == it && (f.JSON == user.Password || f.JSON == user.Login && user.schemes[0].IsBasic()) {
		return true
	}
	return slices.ContainsFunc(names, func(name string) bool { return text.Fold(name) == text.Fold(f.Name) })
}

// isWorthSending leaves out optional fields that could get valid data refused, or hide the item.
func (s *Script) isWorthSending(w want, p schema.Property, siblings int) bool {
	const deepest, mostIndependent = 3, 16
	leaf := cmp.Or(p.Items, p.Schema)
	w.isInList = p.Items != nil
	refers := func(name string) bool { return model.ReferenceStem(name) != "" || text.Fold(name) == "id" }
	canBeMade := !leaf.Loose && (leaf.Type != "object" || leaf.Properties != nil) &&
		(leaf.Type != "" || leaf.Enum != nil) && (leaf.Pattern == "" || s.matching(leaf) != "")
	isChoice := leaf.Enum != nil || leaf.Type == "boolean"
	isName := p.Type == "string" && model.EndsIn(p.Name, "name", "title")
	isOfAccount := w.Op == s.SignUp || w.isUpdate() && w.subject().Resource == s.Accounts
	switch thrift := w.Op.Lesson.Thrift; {
	case w.Op == s.SignUp && text.OneOf(text.Fold(p.Name), "password", "username", "email"):
		return true
	case p.Deprecated, w.Op.Lesson.Fixes[p.Name].Omit, thrift == model.OnlyRequired, thrift == model.OnlyAName && !isName,
		thrift == model.NoFreeValues && !isChoice && !isName && !model.EndsIn(p.Name, "description", "body", "text", "message"):
		return false
	case isOfAccount && model.Mentions(p.Name, "active", "verified", "staff", "role", "roles", "restricted", "prohibit"):
		return false // A user may not grant these, and a server may drop them without a word.
	case w.earlier != nil && siblings > mostIndependent && w.earlier.Get(p.Name) == "":
		return false // Many settings depend on each other.
	case !isChoice && leaf.Type == "string" && leaf.Example == nil && leaf.Pattern == "" &&
		(model.IsState(p.Name) || model.EndsIn(p.Name, "type", "mode", "permission", "branch", "ref", "sha")):
		return false // It is one of a list that the schema does not give.
	}
	return w.depth < deepest && canBeMade && !refers(p.Name) &&
		!slices.ContainsFunc(leaf.Required, refers) && s.referred(w, p.Name, leaf) == nil &&
		!model.Mentions(p.Name, "archived", "deleted", "hidden", "disabled", "admin", "isadmin", "superuser",
			"coupon", "coupons", "promo", "promocode", "promotion", "version", "parent", "parents")
}
