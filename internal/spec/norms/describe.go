package norms

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
)

// String gives a rule in short, without its statement. Two rules that give the same text are tried in the same way.
func (rule *Rule) String() string {
	parts := []string{string(rule.Kind)}
	add := func(applies bool, part string) {
		if applies {
			parts = append(parts, part)
		}
	}
	if rule.Thing != nil {
		parts = append(parts, rule.Thing.Name())
	}
	if rule.Field != nil && rule.Kind != Allowed && rule.Kind != Barred {
		parts = append(parts, rule.Field.Name)
	}
	if rule.Other != nil {
		parts = append(parts, rule.Other.Thing.Name()+"."+rule.Other.Name)
	}
	if rule.Holder != nil {
		parts = append(parts, "of "+rule.Holder.Name())
	}
	add(len(rule.Deeds) > 0, strings.Join(lists.Map(rule.Deeds, Deed.String), ","))
	add(len(rule.States) > 0, "when "+strings.Join(rule.States, ","))
	add(rule.Value != "", "= "+rule.Value)
	add(rule.Least != nil || rule.Most != nil, number(rule.Least)+".."+number(rule.Most))
	add(rule.Longest > 0, rule.Longest.String())
	add(rule.Caseless, "caseless")
	add(rule.PerOwner, "per owner")
	add(rule.Descending, "descending")
	add(rule.Loose, "loose")
	add(len(rule.Statuses) > 0, fmt.Sprint(rule.Statuses))
	return strings.Join(parts, " ")
}

func number(n *float64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatFloat(*n, 'f', -1, 64)
}
