package probes

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/api"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// filter is a query parameter of a listing, and the field that it seems to be about.
type filter struct {
	*shelf
	name  string
	takes *schema.Schema
	field string
	own   *schema.Schema
	// isSure says that the names agree, so an item that is left out wrongly is a fault and not a wrong guess.
	isSure bool
}

// filterProbes gives each query parameter a clause of its own.
func filterProbes(op *model.Operation) []script.Probe {
	return lists.Map(queryOf(op), func(p model.Parameter) script.Probe {
		return script.Probe{Name: "filter", Subject: p.Name, Write: func(s *script.Script, op *model.Operation) string {
			l := shelfOf(s, op)
			if l == nil || l.record == nil || isPaging(p) || isSort(p) || isDirection(p) {
				return ""
			}
			if f := (&filter{shelf: l, name: p.Name, takes: cmp.Or(p.Schema.Items, p.Schema)}); !f.try() {
				return ""
			}
			return op.Route() + " lists what matches its " + p.Name + " filter, and leaves out what does not"
		}}
	})
}

// try reports whether the parameter has a meaning that can be told.
func (f *filter) try() bool {
	words := model.WordsOf(f.name)
	words = slices.DeleteFunc(words, func(word string) bool { return text.OneOf(word, "filter", "exact", "eq", "contains", "icontains") })
	f.field, f.own, f.isSure = f.fieldFor(words)
	isSearch := text.OneOf(strings.Join(words, ""), "q", "search", "query", "keyword", "keywords", "term", "searchterm", "text")
	switch {
	case isSearch && !f.isSure:
		return isPlainText(f.takes) && f.search()
	case f.key == "" || f.op.IsFiltered():
		return false
	case f.takes.Type == "boolean":
		return f.flag(words)
	case f.field != "" && !strings.HasPrefix(f.own.Format, "date") && f.own.Type != "boolean":
		return f.equality()
	}
	return f.bound(words)
}

func (f *filter) lists(verb script.Verb, value, mark string) {
	f.list(script.Values{f.name: value})
	f.Say("%s $[*][%s] contains %s", verb, script.Literal(f.key), mark)
}

func (f *filter) omits(value, mark string) {
	f.list(script.Values{f.name: value})
	f.Say("expect $[*][%s] not contains %s", script.Literal(f.key), mark)
}

func (f *filter) verb() script.Verb {
	if f.isSure {
		return script.Expect
	}
	return script.Require
}

// find gives the first entry whose field passes a test. If there is none the clause ends, unless it is only planned.
func (f *filter) find(all []entry, lacking string, is func(value any) bool) entry {
	at := slices.IndexFunc(all, func(e entry) bool { return f.of(e) != nil && f.of(e) != "" && is(f.of(e)) })
	if at >= 0 {
		return all[at]
	}
	if f.Answer() != nil {
		f.NotShown(f.op.Route() + " lists no item " + lacking + ", and none could be made")
	}
	return entry{}
}

func (f *filter) of(e entry) any { return api.FieldOf(e.fields, f.field) }

func anyValue(any) bool { return true }

// equality asks for an item's own value, and for another.
func (f *filter) equality() bool {
	sent := f.shelf.takes(f.field)
	f.stock(2, func(int) script.Values {
		if sent == nil || model.IsState(f.field) || sent.Enum != nil {
			return nil
		}
		if other := f.Referred(f.field, sent, false); other != nil && other != f.resource && other != f.Accounts {
			f.Another(other)
		} else if other != nil || model.ReferenceStem(f.field) != "" {
			return nil
		}
		return script.Values{f.field: f.Sample(f.resource.Create, f.field, sent)}
	})
	all := f.survey()
	isTaken := func(value any) bool { return f.takes.Enum == nil || slices.Contains(f.takes.Enum, value) }
	first := f.find(all, "with a value for "+f.name, isTaken)
	differs := func(value any) bool { // A filter may match a part of a text, in any case.
		a, b := strings.ToLower(step.Text(value)), strings.ToLower(step.Text(f.of(first)))
		isPart := f.takes.Enum == nil && !isNumeric(f.own) && (strings.Contains(a, b) || strings.Contains(b, a))
		return value != nil && isTaken(value) && a != b && !isPart && !text.OneOf(a, "all", "any")
	}
	mark, value := f.keep(first, f.field)
	isList := f.record.Property(strings.Split(f.field, ".")[0]).Items != nil
	isSeen := !isList && slices.ContainsFunc(all, func(e entry) bool { return differs(f.of(e)) })
	members := lists.Filter(f.takes.Enum, func(member any) bool {
		return differs(member) && (f.own.Enum == nil || slices.Contains(f.own.Enum, member))
	})
	other := `"{{random.unheard}}"`
	switch {
	case !isSeen && !isList && len(members) > 0:
		other = script.Literal(members[len(members)-1])
	case isSeen || !isPlainText(f.takes) || !f.isSure || model.ReferenceStem(f.name) != "" || model.IsState(f.name):
		if isList {
			return false // Two lists that start differently may still share a value.
		}
		_, other = f.keep(f.find(all, "with another "+f.field, differs), f.field)
		f.Say("require %s != %s", value, other)
	}
	f.lists(f.verb(), value, mark)
	f.omits(other, mark)
	return true
}

// flag lets one of its two values mean "do not filter", as in_stock=false and archived=true often do.
func (f *filter) flag(words model.Words) bool {
	values := []string{"true", "false"}
	if f.field == "" {
		f.field, f.own, f.isSure = f.fieldFor(append(model.Words{"is"}, words...))
	}
	if (f.field == "" || isNumeric(f.own)) && words.Have("instock", "available") {
		f.field = lists.Find([]string{"available", "stock", "stock_quantity", "stockQuantity", "inventory", "quantity"}, func(name string) bool {
			return isNumeric(f.record.Property(name))
		})
		f.isSure, values = false, []string{"5", "0"}
	} else if f.field == "" || f.own.Type != "boolean" {
		return false
	}
	if f.field == "" {
		return false
	}
	f.stock(2, func(i int) script.Values {
		if f.shelf.takes(f.field) == nil {
			return nil
		}
		return script.Values{f.field: values[i]}
	})
	all, marks := f.survey(), map[bool]string{}
	for _, e := range all {
		if isSet := f.of(e) == true || step.Order(f.of(e), step.Integer(0)) > 0; f.of(e) != nil && marks[isSet] == "" {
			marks[isSet], _ = f.keep(e, f.field)
		}
	}
	if len(marks) == 0 {
		marks[false], _ = f.keep(f.find(all, "with "+f.field, anyValue), f.field)
	}
	f.judgeFlag(marks)
	return true
}

// judgeFlag takes the keys of an item with the flag set and of one without. Either may be missing.
func (f *filter) judgeFlag(marks map[bool]string) {
	for _, isSet := range []bool{true, false} {
		if marks[isSet] != "" && (isSet || f.isSure) {
			f.lists(f.verb(), strconv.FormatBool(isSet), marks[isSet])
		}
	}
	lacks := ""
	for _, isSet := range []bool{true, false} {
		if marks[isSet] != "" {
			f.list(script.Values{f.name: strconv.FormatBool(!isSet)})
			if lacks = "$[*][" + script.Literal(f.key) + "] not contains " + marks[isSet]; f.Holds(lacks) {
				f.Say("expect %s", lacks)
				return
			}
		}
	}
	if len(marks) < 2 {
		f.NotShown("all that " + f.op.Route() + " lists are alike in " + f.field)
	}
	f.Say("expect %s", lacks)
}
