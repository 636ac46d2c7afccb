// Package norms reads the sentences of a spec into typed rules about an API.
//
// The API proposes what a rule could be about: its things, fields, states and actions. A sentence only selects among those, and says
// whether it allows or forbids. What does not fit gives no rule, since a misread rule would fail an honest product.
package norms

import (
	"slices"
	"strings"
	"time"
)

// Kind is a sort of rule. Its text is a part of a probe's id, and must not change.
type Kind string

// The kinds, each with the parts of a Rule that it uses beside Thing.
const (
	Private  Kind = "private"  // Only its owner may do Deeds, while Field has Value if that is set.
	Role     Kind = "role"     // An ordinary user may not do Deeds.
	Unique   Kind = "unique"   // No two have one Field. Without a Field, a user has one under each parent.
	Overlap  Kind = "overlap"  // No two spans of time overlap.
	Adjacent Kind = "adjacent" // One span may start as another ends.
	Frees    Kind = "frees"    // After Deeds, its span can be taken again.
	Allowed  Kind = "allowed"  // Deeds work in each of States. With none, they lead to their state if they work.
	Barred   Kind = "barred"   // Deeds are refused in each of States.
	Unusable Kind = "unusable" // None is made for an item of Other's thing whose Other has Value.
	Bound    Kind = "bound"    // Field, or its length, is from Least to Most.
	Ordered  Kind = "ordered"  // Its span ends after it starts.
	Future   Kind = "future"   // Field is not in the past.
	Lasts    Kind = "lasts"    // Its span is no longer than Longest.
	Within   Kind = "within"   // Field is no more than Other, of the item that it refers to.
	Quota    Kind = "quota"    // There are no more than Most for one user and Holder, or than the parent's Other.
	Total    Kind = "total"    // Field follows the price Other times a quantity or a duration.
	Frozen   Kind = "frozen"   // Field stays when the price Other changes later.
	Tally    Kind = "tally"    // Other, of the item that it belongs to, is their count, or the mean of their Field.
	Takes    Kind = "takes"    // Making one lowers Other by Field. With Deeds, those do.
	Adds     Kind = "adds"     // Making one changes Other by Field, which has a sign.
	Restores Kind = "restores" // Deeds give back to Other what Field took.
	Empties  Kind = "empties"  // Making one empties the cart, Holder.
	Initial  Kind = "initial"  // Field starts as Value.
	Cascade  Kind = "cascade"  // They go when the item that they belong to, a Holder, is deleted.
	Restrict Kind = "restrict" // A Holder cannot be deleted while one belongs to it.
	SignOut  Kind = "sign-out" // A session ends on signing out.
	Sorted   Kind = "sorted"   // The listing is in the order of Field, or of creation.
	Hidden   Kind = "hidden"   // The listing leaves out those whose Field has Value.
)

// Deed is something that is done to a thing: one of those below, an action's name, or a state to move it to.
type Deed string

// The deeds that any thing may have.
const (
	Create Deed = ":create"
	View   Deed = ":view"
	List   Deed = ":list"
	Edit   Deed = ":edit"
	Delete Deed = ":delete"
)

// String gives the deed as a word.
func (d Deed) String() string { return strings.TrimPrefix(string(d), ":") }

// Rule is one thing that a statement says must hold.
type Rule struct {
	Kind Kind
	// ID is that of its statement.
	ID string
	// Statuses are those that the statement names for a refusal.
	Statuses      []int
	Thing, Holder *Thing
	Field, Other  *Field
	Deeds         []Deed
	States        []string
	Value         string
	Least, Most   *float64
	Longest       time.Duration
	// Caseless and PerOwner qualify Unique, and Descending qualifies Sorted.
	Caseless, PerOwner, Descending bool
	// Loose says that the spec adds something to a Total, such as tax, or takes something off. Of Allowed, it says that
	// the deed has other conditions too, such as a time.
	Loose bool
	// IsExample says that its statement is a scenario, and IsPartial that the Then says more than the scenario's rules show.
	IsExample, IsPartial bool
	// Doubt says why its sentence may mean less than the rule does, if it may. An API that breaks such a rule may be right.
	Doubt string

	sentence *sentence
}

// Statement is a requirement, a scenario, an entity's description or an edge case.
type Statement struct {
	ID string
	// Text is the wording of all but a scenario. Context is the title that it stands under, or its entity's name.
	Text, Context     string
	Given, When, Then string
}

// reader holds what all of a spec says, since one sentence may qualify another.
type reader struct {
	*API
	sentences []*sentence
	rules     []*Rule
}

// Read gives the rules of a spec, in the order of its statements.
func Read(api *API, statements []Statement) []*Rule {
	r := &reader{API: api}
	for i := range statements {
		r.sentences = append(r.sentences, api.sentencesOf(&statements[i])...)
	}
	for _, s := range r.sentences {
		if s.isUndecided() {
			continue
		}
		for _, read := range []func(*sentence){
			r.readPrivacy, r.readRoles, r.readSignOut, r.readUnique, r.readOverlap, r.readTimes, r.readBounds, r.readWithin, r.readTotal,
			r.readTally, r.readStock, r.readInitial, r.readDeletion, r.readUnusable, r.readListing, r.readCart, r.readEmpty,
		} {
			read(s)
		}
	}
	for _, thing := range api.Things {
		r.readMachine(thing)
	}
	// Two values for one field to start with mean that each has a condition.
	all := slices.Clone(r.rules)
	r.rules = slices.DeleteFunc(r.rules, func(rule *Rule) bool {
		return rule.Kind == Initial && slices.ContainsFunc(all, func(other *Rule) bool {
			return other.Kind == Initial && other.Field == rule.Field && other.Value != rule.Value
		})
	})
	place := map[string]int{}
	for i, statement := range statements {
		place[statement.ID] = i
	}
	slices.SortStableFunc(r.rules, func(a, b *Rule) int { return place[a.ID] - place[b.ID] })
	r.markPartial()
	r.markDoubts()
	return r.rules
}

func (r *reader) add(s *sentence, rule Rule) {
	rule.ID, rule.IsExample, rule.sentence = s.statement.ID, s.then != nil, s
	if !slices.Contains([]Kind{Allowed, Adjacent, Frees, Total, Frozen, Tally, Takes, Adds, Restores, Initial, Empties}, rule.Kind) {
		rule.Statuses = s.statuses()
	}
	if !slices.ContainsFunc(r.rules, func(own *Rule) bool { return own.ID == rule.ID && own.String() == rule.String() }) {
		r.rules = append(r.rules, &rule)
	}
}

// says reports whether any sentence of the spec passes a test.
func (r *reader) says(test func(*sentence) bool) bool { return slices.ContainsFunc(r.sentences, test) }

// markPartial holds each part of a scenario's Then against what the probes of its rules look at.
func (r *reader) markPartial() {
	for _, s := range r.sentences {
		if s.then == nil {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(r.rules), func(rule *Rule) bool { return rule.ID != s.statement.ID })
		for _, part := range s.then.split("and|but|,|;") {
			if !slices.ContainsFunc(own, func(rule *Rule) bool { return rule.shows(part) }) {
				for _, rule := range own {
					rule.IsPartial = true
				}
			}
		}
	}
}

// shows reports whether trying the rule shows one part of a Then.
func (rule *Rule) shows(part words) bool {
	if part.has("message|notify|notification|send|sent|log|audit|display|explain|indicate|refund|charge") {
		return false
	}
	for _, field := range []*Field{rule.Field, rule.Other} {
		if field != nil && field.placeIn(part) >= 0 {
			return true
		}
	}
	switch rule.Kind {
	case Allowed, Adjacent, Frees:
		return part.has(successes) || slices.ContainsFunc(rule.Deeds, func(deed Deed) bool { return part.has(rule.Thing.Target(deed)) })
	case Total, Frozen, Tally, Takes, Adds, Restores, Initial:
		return part.has(successes) && len(part) <= 5
	case Empties:
		return rule.Holder.placeIn(part) >= 0
	case Cascade, Sorted, Hidden:
		return rule.Thing.placeIn(part) >= 0
	}
	return part.refuses() || part.has(lasting+"|not|no|none|nothing|only")
}
