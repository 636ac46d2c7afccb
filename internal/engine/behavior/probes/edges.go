package probes

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/script"
)

// The kinds of edge, in the order in which they are tried.
const (
	onMinimum = iota
	onMaximum
	oddText
	zero
	negative
	huge
	null
	edgeKinds
)

const (
	// hugeNumber fits no 64-bit integer.
	hugeNumber = "99999999999999999999"
	// oddLetters has marks that mean something to SQL, patterns and templates, four-byte letters, and a script that runs right to left.
	oddLetters = `é漢😀 א'\"%_\\(<[*`
	longText   = 4000
)

// edge is a value for a field or a parameter. One on a documented bound has its neighbour inside that bound.
type edge struct {
	kind               int
	name, json, inside string
}

func queryEdges(p model.Parameter) []edge {
	switch own := p.Schema; {
	case own.Type == "integer" || own.Type == "number":
		return numberEdges(p.Name, own)
	case own.Type == "string" && own.Enum == nil:
		return []edge{{kind: oddText, name: p.Name, json: `"` + oddLetters + `"`}}
	}
	return nil
}

func numberEdges(name string, own *schema.Schema) (edges []edge) {
	const farthest = 1e15
	format := func(number float64) string { return strconv.FormatFloat(math.Round(number*1e6)/1e6, 'f', -1, 64) }
	unit := cmp.Or(own.MultipleOf, 1)
	if low := own.Minimum; low != nil && !own.OpenMinimum && math.Abs(*low) < farthest {
		edges = append(edges, edge{onMinimum, name, format(*low), format(*low + unit)})
	}
	if high := own.Maximum; high != nil && !own.OpenMaximum && math.Abs(*high) < farthest {
		edges = append(edges, edge{onMaximum, name, format(*high), format(*high - unit)})
	}
	return append(edges, edge{zero, name, "0", ""}, edge{negative, name, "-1", ""}, edge{huge, name, hugeNumber, ""})
}

// bodyEdges leaves alone what names an item, since a short name or a low id may be another's.
func (t *edgeTrial) bodyEdges() (edges []edge) {
	fields := leavesOf(t.Draft(script.Call{Op: t.op, Item: t.item, With: script.Values{}}))
	referred := func(f script.Field) *model.Resource {
		return cmp.Or(t.op.Lesson.Fixes[f.Name].Refers, t.Referred(f.Name, f.Schema, false))
	}
	// The greatest quantity could use up the stock of an item that is not the run's.
	drawsOnOthers := slices.ContainsFunc(fields, func(f script.Field) bool {
		return referred(f) != nil && referred(f) != t.op.Resource && (t.ItemOf(referred(f)) == nil || !t.ItemOf(referred(f)).IsOwn)
	})
	for _, f := range fields {
		isNumber := f.Schema.Type == "integer" || f.Schema.Type == "number"
		isOnce := lists.Count(fields, func(other script.Field) bool { return other.Name == f.Name }) == 1
		isKey := t.item != nil && slices.Contains(t.item.Keys, strings.Trim(f.JSON, `"`))
		switch {
		case !isOnce || isKey || f.Ignored || f.Schema.Enum != nil || t.isName(f.Name):
			continue
		case referred(f) != nil || model.ReferenceStem(f.Name) != "":
			if isNumber {
				edges = append(edges, edge{huge, f.Name, hugeNumber, ""})
			}
		case isNumber:
			edges = append(edges, lists.Filter(numberEdges(f.Name, f.Schema), func(e edge) bool {
				return !drawsOnOthers || e.kind != onMaximum && e.kind != huge
			})...)
		case f.Schema.Type == "string":
			edges = append(edges, t.textEdges(f)...)
		}
		if !f.Required {
			edges = append(edges, edge{null, f.Name, "null", ""})
		}
	}
	return edges
}

// isName tells the fields by which the run finds an item again, or signs its user in.
func (t *edgeTrial) isName(field string) bool {
	r := t.op.Resource
	return field == "id" || r != nil && (r.IsKey(field) || slices.Contains(r.KeyFields, field)) ||
		model.Mentions(field, "username", "login") || model.Mentions(field, "password", "email") && t.op != t.SignUp
}

func (t *edgeTrial) textEdges(f script.Field) (edges []edge) {
	own, start := f.Schema, ""
	if strings.HasPrefix(f.JSON, `"Aa1!`) {
		start = "Aa1!" // A password may need each sort of character.
	} else if !isPlainText(own) || !strings.HasPrefix(f.JSON, `"{{random`) || strings.Contains(f.JSON, "@") {
		return []edge{{zero, f.Name, `""`, ""}, {oddText, f.Name, `"` + oddLetters + `"`, ""}}
	}
	sized := func(length int) string {
		return fmt.Sprintf(`"%s{{random.%s:%d}}"`, start, t.Label("edge"), length-len(start))
	}
	if own.MinLength > len(start) && own.MinLength < cmp.Or(min(own.MaxLength, longText), longText) {
		edges = append(edges, edge{onMinimum, f.Name, sized(own.MinLength), sized(own.MinLength + 1)})
	}
	if own.MaxLength > max(own.MinLength, len(start)+1) && own.MaxLength <= longText {
		edges = append(edges, edge{onMaximum, f.Name, sized(own.MaxLength), sized(own.MaxLength - 1)})
	} else if own.MaxLength == 0 {
		edges = append(edges, edge{huge, f.Name, sized(longText), ""})
	}
	odd := `"` + start + oddLetters + `{{random.` + t.Label("edge") + `:4}}"`
	return append(edges, edge{zero, f.Name, `""`, ""}, edge{oddText, f.Name, odd, ""})
}

// leavesOf lists the fields that hold no others, at any depth. A list of plain values is one field.
func leavesOf(fields script.Fields) script.Fields {
	return lists.FlatMap(fields, func(f script.Field) []script.Field {
		switch {
		case f.Fields != nil:
			return leavesOf(f.Fields)
		case len(f.Items) > 0 && f.Items[0].Fields != nil:
			return leavesOf(f.Items[0].Fields)
		}
		return script.Fields{f}
	})
}
