package main

import (
	"encoding/json"
	"maps"
	"math"
	"net/http"
	"net/mail"
	"net/url"
	"regexp"
	"slices"
	"time"
	"unicode/utf8"
)

type rule func(value any) bool

// A form says what a request's body may hold.
type form struct {
	required []string
	columns  map[string]rule
	// ordered names two dates, of which the first must be the earlier.
	ordered []string
}

// read gives the request's known fields, or answers the request and gives false.
func (f form) read(w http.ResponseWriter, r *http.Request) (row, bool) {
	var sent row
	if json.NewDecoder(r.Body).Decode(&sent) != nil {
		refuse(w, http.StatusBadRequest, "the body is not a JSON object")
		return nil, false
	}
	maps.DeleteFunc(sent, func(name string, _ any) bool { return f.columns[name] == nil })
	for _, name := range slices.Sorted(maps.Keys(f.columns)) {
		if value, present := sent[name]; (present || slices.Contains(f.required, name)) && !f.columns[name](value) {
			refuse(w, http.StatusBadRequest, name+" is missing or invalid")
			return nil, false
		}
	}
	if f.ordered != nil && sent[f.ordered[0]].(string) >= sent[f.ordered[1]].(string) {
		refuse(w, http.StatusBadRequest, f.ordered[0]+" must be before "+f.ordered[1])
		return nil, false
	}
	return sent, true
}

func textThat(holds func(string) bool) rule {
	return func(value any) bool {
		s, ok := value.(string)
		return ok && holds(s)
	}
}

func text(shortest, longest int) rule {
	return textThat(func(s string) bool { return len(s) >= shortest && utf8.RuneCountInString(s) <= longest })
}

func integer(least, most float64) rule {
	return func(value any) bool {
		number, ok := value.(float64)
		return ok && number == math.Trunc(number) && number >= least && number <= most
	}
}

func price(value any) bool {
	number, ok := value.(float64)
	return ok && number >= 0
}

func boolean(value any) bool {
	_, ok := value.(bool)
	return ok
}

var (
	anyID = integer(math.Inf(-1), math.Inf(1))
	isbn  = textThat(regexp.MustCompile(`^97[89]-\d{10}$`).MatchString)
	date  = textThat(func(s string) bool {
		_, err := time.Parse(time.DateOnly, s)
		return err == nil
	})
	email = textThat(func(s string) bool {
		_, err := mail.ParseAddress(s)
		return err == nil
	})
	uri = textThat(func(s string) bool {
		parsed, err := url.Parse(s)
		return err == nil && parsed.IsAbs()
	})
)
