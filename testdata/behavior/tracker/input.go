package main

import (
	"encoding/json"
	"maps"
	"math"
	"net/http"
	"net/mail"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// A rule gives a value as it is stored, and whether it is valid.
type rule func(value any) (any, bool)

type rules map[string]rule

// read gives the request's known fields, or answers the request and gives false.
func (all rules) read(w http.ResponseWriter, r *http.Request, required ...string) (record, bool) {
	var sent record
	if json.NewDecoder(r.Body).Decode(&sent) != nil || sent == nil {
		refuse(w, http.StatusBadRequest, "the body is not a JSON object")
		return nil, false
	}
	fields := record{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		value, present := sent[name]
		if !present && !slices.Contains(required, name) {
			continue
		}
		clean, valid := all[name](value)
		if !valid {
			refuse(w, http.StatusUnprocessableEntity, name+" is missing or invalid")
			return nil, false
		}
		fields[name] = clean
	}
	return fields, true
}

func trimmed(shortest, longest int) rule {
	return func(value any) (any, bool) {
		text, ok := value.(string)
		clean := strings.TrimSpace(text)
		return clean, ok && len(clean) >= shortest && utf8.RuneCountInString(text) <= longest
	}
}

func nullable(inner rule) rule {
	return func(value any) (any, bool) {
		if value == nil {
			return nil, true
		}
		return inner(value)
	}
}

func oneOf(choices ...string) rule {
	return func(value any) (any, bool) {
		text, _ := value.(string)
		return text, slices.Contains(choices, text)
	}
}

func email(value any) (any, bool) {
	text, _ := value.(string)
	_, err := mail.ParseAddress(text)
	return strings.ToLower(strings.TrimSpace(text)), err == nil
}

func password(value any) (any, bool) {
	text, _ := value.(string)
	return text, utf8.RuneCountInString(text) >= 10
}

// instant stores a time in UTC with milliseconds, whichever way it was written.
func instant(value any) (any, bool) {
	text, _ := value.(string)
	at, err := time.Parse(time.RFC3339, text)
	return stamp(at), err == nil
}

func points(value any) (any, bool) {
	number, ok := value.(float64)
	return number, ok && number == math.Trunc(number) && number >= 1 && number <= 13
}

func labels(value any) (any, bool) {
	items, ok := value.([]any)
	clean := []string{}
	for _, item := range items {
		label, valid := trimmed(1, 30)(item)
		ok = ok && valid
		clean = append(clean, strings.ToLower(label.(string)))
	}
	return clean, ok && len(items) <= 5
}
