package norms

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/lists"
)

// market is a shop that also lets rooms.
func market() *API {
	api := &API{HasSignOut: true, HasRoles: true}
	add := func(name string, deeds []Deed, fields ...*Field) *Thing {
		t := &Thing{Names: []string{name}, Deeds: append([]Deed{Create, View, List, Edit, Delete}, deeds...), Fields: fields}
		for _, f := range fields {
			f.Thing, f.IsShown = t, true
		}
		api.Things = append(api.Things, t)
		return t
	}
	in := func(name string, kind Type) *Field {
		return &Field{Name: name, Type: kind, IsInput: true, IsEditable: true, IsWhole: name != "price"}
	}
	out := func(name string) *Field { return &Field{Name: name, Type: Number} }
	status := func(states string) *Field { return &Field{Name: "status", Enum: strings.Fields(states)} }
	add("user", nil, in("email", Text), in("name", Text), in("password", Text)).IsAccount = true
	product := add("product", nil, in("sku", Text), in("name", Text), in("price", Number), in("stock", Number), in("is_active", Flag),
		in("is_digital", Flag), out("average_rating"), out("review_count"))
	product.Guarded = []Deed{Create, Edit, Delete}
	items := &Field{Name: "items", Type: Many, IsInput: true}
	order := add("order", []Deed{"pay", "ship", "deliver", "cancel"}, status("pending paid shipped delivered cancelled"), items,
		&Field{Name: "product_id", In: items, IsInput: true, Refers: product},
		&Field{Name: "quantity", In: items, IsInput: true, Type: Number, IsWhole: true}, out("total_cents"), in("note", Text))
	order.Verbs, order.Guarded = []string{"place"}, []Deed{"ship", "deliver"}
	review := add("review", nil, in("rating", Number), in("comment", Text))
	review.Parent, review.Guarded = product, []Deed{Delete}
	add("address", nil, in("label", Text), &Field{Name: "kind", IsInput: true, Enum: []string{"home", "work"}})
	room := add("room", nil, in("capacity", Number), in("hourly_rate", Number))
	add("booking", []Deed{"confirm", "cancel"}, status("held confirmed cancelled"), &Field{Name: "room_id", IsInput: true, Refers: room},
		in("starts_at", Time), in("ends_at", Time), in("guests", Number), out("cost"))
	event := add("event", nil, in("capacity", Number), in("held_on", Time))
	add("signup", nil).Parent = event
	return api
}

func TestSentencesGiveTheirRules(t *testing.T) {
	cases, err := os.ReadFile("testdata/sentences.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		wording, want, isCase := strings.Cut(strings.TrimSpace(line), " ==")
		if !isCase {
			continue
		}
		statement := Statement{ID: "FR-001", Text: wording}
		if parts := strings.Split(wording, " | "); len(parts) == 3 {
			statement = Statement{ID: "S1", Given: parts[0], When: parts[1], Then: parts[2]}
		}
		got := lists.Map(Read(market(), []Statement{statement}), func(rule *Rule) string {
			if rule.Doubt != "" {
				return rule.String() + " (in doubt)"
			}
			if rule.IsPartial {
				return rule.String() + " (in part)"
			}
			return rule.String()
		})
		if got := strings.Join(got, "; "); got != strings.TrimSpace(want) {
			t.Errorf("%s\n got: %s\nwant:%s", wording, got, want)
		}
	}
}

func TestAnyJumbleOfKnownWordsIsRead(t *testing.T) {
	cases, err := os.ReadFile("testdata/sentences.txt")
	if err != nil {
		t.Fatal(err)
	}
	lines, random := slices.Collect(strings.Lines(string(cases))), rand.New(rand.NewPCG(1, 2))
	piece := func() string {
		wording, _, _ := strings.Cut(lines[random.IntN(len(lines))], " ==")
		all := strings.Fields(wording)
		from := random.IntN(len(all) + 1)
		return strings.Join(all[from:from+random.IntN(len(all)-from+1)], " ") + " "
	}
	for range 1500 {
		statements := []Statement{{ID: "a", Text: piece() + piece() + piece()}, {ID: "b", Given: piece(), When: piece(), Then: piece()}}
		for _, rule := range Read(market(), statements) {
			if rule.Kind != SignOut && rule.Thing == nil || slices.ContainsFunc(rule.Deeds, func(deed Deed) bool { return !rule.Thing.Can(deed) }) {
				t.Errorf("%+v gave %v, which is not grounded in the API", statements, rule)
			}
		}
	}
}
