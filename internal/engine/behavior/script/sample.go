package script

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// want says what sort of value is wanted.
type want struct {
	*request
	label string
	// variant makes the values of two items, or of an item and its update, differ.
	variant int
	// shared says that requests and responses have one schema, so some of its fields are the server's to fill.
	shared, isInList bool
	// earlier holds the values that an update replaces.
	earlier Fields
	depth   int
}

const (
	maxDepth = 6
	// maxValues bounds what one clause makes, since schemas that nest or refer to each other multiply.
	maxValues = 10_000
)

func (s *Script) sample(w want, name string, own *schema.Schema) Field {
	s.values++
	w.depth++
	fix := w.Op.Lesson.Fixes[name]
	if fix.Format != "" && own.Type != "array" {
		own = &schema.Schema{Type: "string", Format: fix.Format}
	}
	f := Field{Name: name, JSON: "null", Schema: own}
	f.MayVanish = own.WriteOnly || text.OneOf(own.Format, "password", "binary") ||
		redact.IsSecretName(name) || model.EndsIn(name, "passwordconfirmation", "passwordconfirm", "password2")
	switch {
	case s.values > maxValues:
		s.giveUp("its data would pass the limit of %d values", maxValues)
	case w.depth > maxDepth:
		s.Lack("the schema of %s requires itself without end", name)
	case w.With[name] != "":
		f.JSON = w.With[name]
	case own.Type == "array" && isListOfChoices(name, own) && fix == (model.Fix{Add: fix.Add}):
		f.JSON, f.MayVanish = Literal(own.Example), true
	case own.Type == "array":
		// A server may drop the names that it does not know, as from allowed_teams.
		f.MayVanish = f.MayVanish || own.Items != nil && own.Items.Type == "string" && len(model.WordsOf(name)) > 1 &&
			s.Named(name) != nil && model.ReferenceStem(name) == "" && !model.Suggests(name, "tag", "label")
		for i := 0; i == 0 || i < own.MinItems && s.values <= maxValues; i++ {
			each := w
			each.label, each.variant, each.isInList = w.label+"_"+strconv.Itoa(i), w.variant+i, true
			f.Items = append(f.Items, s.sample(each, name, cmp.Or(own.Items, &schema.Schema{})))
		}
		f.JSON = f.Items.list()
	case fix.JSON != "":
		f.JSON = fix.JSON
	case fix.FromItem && w.subject() != nil:
		f.JSON, f.MayVanish = s.Current(w.subject(), name), true
	case len(own.Enum) > 0:
		f.JSON = Literal(own.Enum[s.member(w, name, own)])
	case own.Type == "object":
		f.Fields = s.properties(w, own)
		f.JSON = f.Fields.Object()
	default:
		f.JSON = cmp.Or(s.reference(w, name, own), s.scalar(w, name, own))
	}
	return f
}

// isListOfChoices tells a list of texts whose example has names such as repo.code, which no fresh word could stand for.
func isListOfChoices(name string, own *schema.Schema) bool {
	example, _ := own.Example.([]any)
	return len(example) > 0 && own.Items != nil && own.Items.Type == "string" && own.Items.Enum == nil && own.Items.Format == "" &&
		model.ReferenceStem(name) == "" && !isProse(name, "") && strings.ContainsAny(Literal(example[0]), ".:")
}

func (s *Script) scalar(w want, name string, own *schema.Schema) string {
	switch {
	case own.Type == "boolean":
		return strconv.FormatBool(w.variant%2 == 0 && w.Op != s.SignUp && !model.Suggests(name, "private", "draft", "closed") ||
			model.Suggests(name, "accept", "agree", "consent", "active", "enabled", "publi", "visible"))
	case own.Type == "integer" || own.Type == "number":
		return s.number(w, name, own)
	case model.Mentions(name, "currentpassword", "oldpassword") && s.user.Password != "":
		return s.user.Password
	}
	return s.text(w, name, own)
}

func (s *Script) referred(w want, name string, own *schema.Schema) *model.Resource {
	r := s.Referred(name, own, w.isInList)
	if r != nil && model.ReferenceStem(name) == "" && (r == w.Op.Resource || r == w.Op.Subject && r.IsKey(name)) {
		r = nil // A rating's rating is no other rating.
	}
	return cmp.Or(w.Op.Lesson.Fixes[name].Refers, r)
}

// reference gives the JSON of a field that names another item, or nothing if it is none or there is no such item.
func (s *Script) reference(w want, name string, own *schema.Schema) string {
	r := s.referred(w, name, own)
	it := s.ItemOf(r)
	if it == nil || it.ID == "" {
		w.isGuess = w.isGuess || r != nil || model.ReferenceStem(name) != ""
		return ""
	}
	form := w.Op.Lesson.Fixes[name].Form
	if own.Format == "uri" {
		form = max(form, model.ByPath)
	}
	switch {
	case form >= model.ByPath && r.Read != nil && len(it.Keys) > 0:
		address := s.locate(&request{Call: Call{Op: r.Read, Item: it}})
		if origin, err := url.Parse(s.API.Request.GetUrl()); err == nil && form == model.ByURL {
			address = origin.Scheme + "://" + origin.Host + address
		}
		return step.Encode(address)
	case r.IsKey(name) && len(it.Keys) == 1 && own.Type == "string":
		return `"` + it.Keys[0] + `"`
	case form == model.ByName:
		return cmp.Or(it.Fields.Get("slug", "username", "name", "code", "email", "title"), `"`+it.ID+`"`)
	case own.Type == "string":
		return `"` + it.ID + `"`
	}
	return it.ID
}

// member starts an item in its first state and moves it to the second, as most life cycles allow.
func (s *Script) member(w want, name string, own *schema.Schema) int {
	switch {
	case w.Op == s.SignUp && model.IsState(name):
		return max(slices.IndexFunc(own.Enum, func(member any) bool { return !model.Suggests(Literal(member), "admin", "owner", "staff") }), 0)
	case model.EndsIn(name, "operation", "action", "op"):
		return 0 // The first mostly adds, and the others need something to act on.
	case !model.IsState(name):
		return (w.variant + 1) % len(own.Enum)
	case w.Op.Resource == nil && w.Op.Subject != nil && !w.Op.IsSafe() && isFirstState(w.Op.Subject, name, own.Enum[0]),
		w.earlier != nil && !w.shared:
		return 1 % len(own.Enum)
	}
	return max(slices.IndexFunc(own.Enum, func(member any) bool { return Literal(member) == Literal(own.Default) }), 0)
}

// serverFills tells the fields that a server fills itself, where no schema of its own says what a request may set.
func serverFills(name string) bool {
	return slices.Contains([]string{
		"id", "uuid", "href", "self", "links", "slug", "owner", "created", "updated", "modified", "timestamp", "number", "position",
	}, text.Fold(name)) ||
		model.IsState(name) || model.IsEventTime(name) || model.EndsIn(name, "by") && strings.HasSuffix(text.Fold(name), "edby") ||
		model.EndsIn(name, "total", "subtotal", "count", "version", "revision", "etag", "balance", "lastlogin")
}
