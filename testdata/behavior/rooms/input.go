package main

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strconv"
	"unicode/utf8"
)

const megabyte = 1 << 20

// read lays the JSON body over a value, so that the fields which it leaves out stay as they are.
func (c *call) read(into any, required ...string) error {
	body, err := io.ReadAll(io.LimitReader(c.Body, megabyte))
	var fields map[string]any
	if err != nil || json.Unmarshal(body, &fields) != nil || fields == nil {
		return errors.New("the body must be a JSON object")
	}
	for _, name := range required {
		if fields[name] == nil {
			return fmt.Errorf("%s is required", name)
		}
	}
	for name, value := range fields {
		if value == nil {
			return fmt.Errorf("%s must not be null", name)
		}
	}
	return json.Unmarshal(body, into)
}

func checkLength(name, text string, least, most int) error {
	if length := utf8.RuneCountInString(text); length < least || length > most {
		return fmt.Errorf("%s must be between %d and %d characters", name, least, most)
	}
	return nil
}

func (c *call) number(name string, fallback, least, most int) (int, error) {
	if !c.URL.Query().Has(name) {
		return fallback, nil
	}
	value, err := strconv.Atoi(c.URL.Query().Get(name))
	if err != nil || value < least || value > most {
		return 0, fmt.Errorf("%s must be an integer between %d and %d", name, least, most)
	}
	return value, nil
}

func (c *call) choice(name string, choices ...string) (string, error) {
	value := c.URL.Query().Get(name)
	if c.URL.Query().Has(name) && !slices.Contains(choices, value) {
		return "", fmt.Errorf("%s must be one of %v", name, choices)
	}
	return value, nil
}

func (s *server) pageStart(c *call) (int, error) {
	if s.variant != "cursors" {
		return c.number("offset", 0, 0, math.MaxInt)
	}
	cursor := c.URL.Query().Get("cursor")
	if cursor == "" {
		return 0, nil
	}
	text, decodeErr := base64.RawURLEncoding.DecodeString(cursor)
	var start int
	if _, err := fmt.Sscanf(string(text), "from:%d", &start); decodeErr != nil || err != nil || start < 0 {
		return 0, errors.New("cursor is not valid")
	}
	return start, nil
}

func page[T any](s *server, c *call, all []T) reply {
	limit, limitErr := c.number("limit", 20, 1, 100)
	start, startErr := s.pageStart(c)
	if err := cmp.Or(limitErr, startErr); err != nil {
		return s.invalid(err)
	}
	if s.fault == "pages-repeat" && start > 0 {
		start--
	}
	start = min(start, len(all))
	end := min(start+limit, len(all))
	items := append([]T{}, all[start:end]...)
	if s.variant != "cursors" {
		return reply{http.StatusOK, map[string]any{"items": items, "total": len(all)}}
	}
	var next any
	if end < len(all) {
		next = base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "from:%d", end))
	}
	return reply{http.StatusOK, map[string]any{"items": items, "next_cursor": next}}
}
