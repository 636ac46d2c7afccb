package script

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

func (s *Script) number(w want, name string, own *schema.Schema) string {
	low, high := 10.0, 40.0
	switch {
	case own.Maximum == nil && own.MultipleOf == 0 && own.Minimum == nil && (model.EndsIn(name, "number", "code") || name == "id"):
		return "{{number." + w.label + "}}"
	case model.Suggests(name, "year"):
		low, high = 1990, 2020
	case model.Suggests(name, "stock", "capacity", "balance", "max", "limit", "available", "copies") || strings.HasPrefix(name, "end"):
		low, high = 50, 80
	case model.Suggests(name, "quantity", "qty", "rating", "guests", "seats", "priority", "amount", "discount") ||
		strings.HasPrefix(name, "min"):
		low, high = 1, 4
	case model.EndsIn(name, "age"):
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
		s.Lack("no number fits the bounds of %s", name)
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
