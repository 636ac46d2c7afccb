package step

import (
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

func number(count int) json.Number { return json.Number(strconv.Itoa(count)) }

// Number reads a JSON number, or a text that is one, without rounding a long id.
func Number(value any) (*big.Float, bool) {
	const precision, longest = 256, 64
	text := strings.TrimSpace(Text(value))
	if _, err := strconv.ParseFloat(text, 64); err != nil || len(text) > longest || !json.Valid([]byte(text)) {
		return nil, false
	}
	return new(big.Float).SetPrec(precision).SetString(text)
}

// Equal compares JSON values. 1 and 1.0 are equal; 1 and "1" are not.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case json.Number:
		_, isNumber := b.(json.Number)
		x, okX := Number(a)
		y, okY := Number(b)
		return a == b || isNumber && okX && okY && x.Cmp(y) == 0
	case []any:
		list, isList := b.([]any)
		return isList && slices.EqualFunc(a, list, Equal)
	case map[string]any:
		object, isObject := b.(map[string]any)
		return isObject && maps.EqualFunc(a, object, Equal)
	}
	return a == b
}

// contains looks for a text in a text, an item in a list, or a key, a text or some fields in an object.
func contains(whole, part any) bool {
	switch whole := whole.(type) {
	case []any:
		_, wantsFields := part.(map[string]any)
		return slices.ContainsFunc(whole, func(item any) bool {
			record, isRecord := item.(map[string]any)
			id, hasID := record["id"]
			return Text(item) == Text(part) || Equal(item, part) || holdsText(item, part) ||
				isRecord && wantsFields && contains(item, part) || hasID && Text(id) == Text(part)
		})
	case map[string]any:
		fields, isObject := part.(map[string]any)
		if !isObject {
			_, has := whole[Text(part)]
			return has || holdsText(whole, part)
		}
		for name, field := range fields {
			if own, has := whole[name]; !has || !Equal(own, field) {
				return false
			}
		}
		return true
	}
	return strings.Contains(Text(whole), Text(part))
}

// holdsText looks for a whole text at any depth, so that a list of records is not said to lack what one of them has.
func holdsText(value, text any) bool {
	holds := func(inner any) bool { return holdsText(inner, text) }
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, holds)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), holds)
	case string:
		return value == text
	}
	return false
}

func length(value any) int {
	switch value := value.(type) {
	case nil:
		return 0
	case []any:
		return len(value)
	case map[string]any:
		return len(value)
	}
	return utf8.RuneCountInString(Text(value))
}

func isEmpty(value any) bool { return length(value) == 0 }
