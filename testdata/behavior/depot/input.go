package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"
)

// read lays the JSON body over a value, so that the fields which it leaves out stay as they are.
func (c *call) read(into any, required ...string) error {
	body, err := io.ReadAll(io.LimitReader(c.Body, 1<<20))
	var fields map[string]any
	if err != nil || json.Unmarshal(body, &fields) != nil || fields == nil {
		return errors.New("the body must be a JSON object")
	}
	for _, name := range required {
		if fields[name] == nil {
			return fmt.Errorf("%s is required", name)
		}
	}
	if hasNull(fields) {
		return errors.New("null is not allowed; leave the field out")
	}
	return json.Unmarshal(body, into)
}

func hasNull(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return hasNull(slices.Collect(maps.Values(value)))
	case []any:
		return slices.ContainsFunc(value, hasNull)
	}
	return value == nil
}

func checkRange(name string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("%s must be from %d to %d", name, least, most)
	}
	return nil
}

func checkLength(name, text string, least, most int) error {
	return checkRange("the length of "+name, utf8.RuneCountInString(text), least, most)
}

func checkPattern(name, text string, pattern *regexp.Regexp) error {
	if !pattern.MatchString(text) {
		return fmt.Errorf("%s must match %s", name, pattern)
	}
	return nil
}

func checkChoice(name, text string, choices []string) error {
	if !slices.Contains(choices, text) {
		return fmt.Errorf("%s must be one of %v", name, choices)
	}
	return nil
}

func (c *call) choice(name string, choices ...string) (string, error) {
	if !c.URL.Query().Has(name) {
		return "", nil
	}
	value := c.URL.Query().Get(name)
	return value, checkChoice(name, value, choices)
}

func (c *call) count(name string, fallback, most int) (int, error) {
	if !c.URL.Query().Has(name) {
		return fallback, nil
	}
	value, err := strconv.Atoi(c.URL.Query().Get(name))
	if err != nil {
		return 0, fmt.Errorf("%s must be an integer", name)
	}
	return value, checkRange(name, value, 1, most)
}

func page[T any](s *server, c *call, all []T) reply {
	const defaultSize = 25
	number, numberErr := c.count("page", 1, 1_000_000)
	size, sizeErr := c.count("pageSize", defaultSize, 100)
	if err := cmp.Or(numberErr, sizeErr); err != nil {
		return invalid(err)
	}
	if s.fault == "page-size-ignored" {
		size = defaultSize
	}
	start := (number - 1) * size
	if s.fault == "pages-skip" && number > 1 {
		start++
	}
	return reply{http.StatusOK, append([]T{}, all[min(start, len(all)):min(start+size, len(all))]...)}
}
