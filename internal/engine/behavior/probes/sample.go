package probes

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// want says what sort of value is wanted.
type want struct {
	label string
	// variant makes the values of two items, or of an item and its update, differ.
	variant  int
	resource *resource
	// shared says that requests and responses have one schema, so some of its fields are the server's to fill.
	shared bool
	// earlier holds the values that an update replaces.
	earlier fields
	depth   int
}

const (
	maxDepth = 6
	// maxValues bounds what one clause makes, since schemas that nest or refer to each other multiply.
	maxValues = 10_000
)

func (s *script) sample(w want, name string, own *schema.Schema) field {
	s.values++
	w.depth++
	f := field{name: name, json: "null", schema: own}
	f.mayVanish = own.WriteOnly || text.OneOf(own.Format, "password", "binary") ||
		redact.IsSecretName(name) || endsIn(name, "passwordconfirmation")
	known, isReference := s.referred(name), referenceStem(name) != ""
	switch {
	case s.values > maxValues:
		s.giveUp("its data would pass the limit of %d values", maxValues)
	case w.depth > maxDepth:
		s.lack("the schema of %s requires itself without end", name)
	case len(own.Enum) > 0:
		f.json = literal(own.Enum[s.member(w, name, own)])
	case own.Type == "object":
		f.fields = s.properties(w, own)
		f.json = f.fields.object()
	case own.Type == "array":
		for i := 0; i == 0 || i < own.MinItems && s.values <= maxValues; i++ {
			each := w
			each.label, each.variant = w.label+"_"+strconv.Itoa(i), w.variant+i
			f.items = append(f.items, s.sample(each, name, cmp.Or(own.Items, &schema.Schema{})))
		}
		f.json = f.items.list()
	case s.itemOf(known) != nil && own.Type == "string":
		f.json = `"` + s.itemOf(known).id + `"`
	case s.itemOf(known) != nil:
		f.json = s.itemOf(known).id
	case own.Type == "boolean":
		f.json = strconv.FormatBool(w.variant%2 == 0 ||
			suggests(name, "accept", "agree", "consent", "active", "enabled", "publi", "visible"))
	case own.Type == "integer" || own.Type == "number":
		f.json, s.invented = s.number(w, name, own), s.invented || isReference
	default:
		f.json, s.invented = s.text(w, name, own), s.invented || isReference
	}
	return f
}

// member starts an item in its first state and moves it to the second, as most life cycles allow.
func (s *script) member(w want, name string, own *schema.Schema) int {
	switch {
	case !isState(name):
		return (w.variant + 1) % len(own.Enum)
	case w.earlier != nil && !w.shared:
		return 1 % len(own.Enum)
	}
	return max(slices.IndexFunc(own.Enum, func(member any) bool { return literal(member) == literal(own.Default) }), 0)
}

func isState(name string) bool { return endsIn(name, "status", "state", "stage", "role", "visibility") }

// serverFills tells the fields that a server fills itself, where no schema of its own says what a request may set.
func serverFills(name string) bool {
	return slices.Contains([]string{
		"id", "uuid", "href", "self", "links", "slug", "owner", "created", "updated", "modified", "timestamp", "number", "position",
	}, text.Fold(name)) ||
		isState(name) || isEventTime(name) || endsIn(name, "by") && strings.HasSuffix(text.Fold(name), "edby") ||
		endsIn(name, "total", "subtotal", "count", "version", "revision", "etag", "balance", "lastlogin")
}

func (s *script) properties(w want, object *schema.Schema) (all fields) {
	earlier := map[string]field{}
	for _, f := range w.earlier {
		earlier[f.name] = f
	}
	for _, property := range object.Properties {
		if s.values > maxValues {
			break
		}
		isRequired, serverFills := object.Requires(property.Name), w.shared && serverFills(property.Name)
		if property.ReadOnly || !isRequired && (serverFills && len(object.Properties) > 1 || !s.isWorthSending(w, property)) {
			continue
		}
		inner := w
		f, wasSent := earlier[property.Name]
		if f.fields != nil {
			inner.earlier = f.fields
		}
		if property.Type == "object" {
			inner.label += "_" + strconv.Itoa(len(all))
		}
		// Two references to one resource, as in a transfer, mean two items.
		if known := s.referred(property.Name); known != nil && known.create != nil && s.inUse[known] != nil &&
			slices.ContainsFunc(all, func(f field) bool { return strings.Contains(f.json, s.inUse[known].id) }) {
			delete(s.inUse, known)
		}
		if !wasSent || w.resource == nil || !isIdentity(w.resource, property.Name) {
			f = s.sample(inner, property.Name, property.Schema)
		}
		f.required, f.ignored = isRequired, serverFills || property.Name == "id"
		f.mayVanish = f.mayVanish || f.ignored
		all = append(all, f)
	}
	for _, name := range object.Required {
		if object.Property(name) == nil {
			all = append(all, s.sample(w, name, &schema.Schema{}))
		}
	}
	return all
}

// isIdentity tells the fields that name an item, which an update leaves as they are.
func isIdentity(r *resource, name string) bool {
	return text.Fold(name) == text.Fold(r.parameter) || text.OneOf(text.Fold(name), "id", "username", "sku", "isbn", "key")
}

// isWorthSending leaves out optional fields that could get valid data refused, or hide the item.
func (s *script) isWorthSending(w want, property schema.Property) bool {
	const deepest = 3
	refers := func(name string) bool { return referenceStem(name) != "" || text.Fold(name) == "id" }
	leaf := cmp.Or(property.Items, property.Schema)
	canBeMade := !leaf.Loose && leaf.Format != "binary" && (leaf.Type != "object" || leaf.Properties != nil) &&
		(leaf.Type != "" || leaf.Enum != nil) && (leaf.Pattern == "" || s.matching(leaf) != "")
	return w.depth < deepest && canBeMade && !refers(property.Name) && !slices.ContainsFunc(leaf.Required, refers) &&
		!mentions(property.Name, "archived", "deleted", "hidden", "disabled", "admin", "isadmin", "superuser",
			"coupon", "coupons", "promo", "promocode", "promotion", "version", "parent", "parents")
}

func (s *script) number(w want, name string, own *schema.Schema) string {
	low, high := 10.0, 40.0
	switch {
	case own.Maximum == nil && own.MultipleOf == 0 && own.Minimum == nil && (endsIn(name, "number", "code") || name == "id"):
		return "{{number." + w.label + "}}"
	case suggests(name, "year"):
		low, high = 1990, 2020
	case suggests(name, "stock", "capacity", "balance", "max", "limit", "available", "copies") || strings.HasPrefix(name, "end"):
		low, high = 50, 80
	case suggests(name, "quantity", "qty", "rating", "guests", "seats", "priority", "amount", "discount") || strings.HasPrefix(name, "min"):
		low, high = 1, 4
	case endsIn(name, "age"):
		low, high = 21, 60
	}
	step := cmp.Or(own.MultipleOf, 1)
	least, most := bounds(own, step)
	if most-least < 2 && own.Type == "number" && own.MultipleOf == 0 {
		step = 1.0 / 16
		least, most = bounds(own, step)
	}
	// The usual range moves to where the bounds allow it, and shrinks if it must.
	width := math.Ceil((high - low) / step)
	from := max(least, min(math.Ceil(low/step), most-width))
	count := min(most, from+width) - from + 1
	if count < 1 {
		s.lack("no number fits the bounds of %s", name)
		return "0"
	}
	const variants = 3
	offset := float64(s.random.IntN(max(int(count)/variants, 1))*variants + w.variant%variants)
	return formatNumber((from + math.Mod(offset, count)) * step)
}

// bounds gives the least and the most steps that a schema allows.
func bounds(own *schema.Schema, step float64) (least, most float64) {
	least, most = -1<<52, 1<<52
	if own.Minimum != nil {
		if least = math.Ceil(*own.Minimum / step); own.OpenMinimum && least*step <= *own.Minimum {
			least++
		}
	}
	if own.Maximum != nil {
		if most = math.Floor(*own.Maximum / step); own.OpenMaximum && most*step >= *own.Maximum {
			most--
		}
	}
	return least, most
}

func formatNumber(value float64) string {
	const places = 1e6 // Multiples of 0.01 are not exact.
	return strconv.FormatFloat(math.Round(value*places)/places, 'f', -1, 64)
}
