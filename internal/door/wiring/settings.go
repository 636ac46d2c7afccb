package wiring

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/specreferee/referee/internal/base/lazy"
)

// settings is a JSON file that only gains text, so that its order, comments and spacing stay.
type settings struct {
	mark, text string
	// unit is one level of the file's indentation, and newline its end of a line.
	unit, newline string
}

const byteOrderMark = "\ufeff"

var firstIndent = lazy.Regexp(`(?m)^([ \t]+)"`)

func openSettings(text string, allowsComments bool) (*settings, error) {
	s := &settings{text: strings.TrimPrefix(text, byteOrderMark), unit: "  ", newline: "\n"}
	s.mark = strings.TrimSuffix(text, s.text)
	if strings.TrimSpace(s.text) == "" {
		s.text = "{}\n"
	}
	if match := firstIndent().FindStringSubmatch(s.text); match != nil {
		s.unit = match[1]
	}
	if strings.Contains(s.text, "\r\n") {
		s.newline = "\r\n"
	}
	// The parser calls itself for each level, and must be spared a file that is nothing else.
	const mostBrackets = 100_000
	if strings.Count(s.text, "[")+strings.Count(s.text, "{") > mostBrackets {
		return nil, errors.New("it is too large for settings")
	}
	root, err := hujson.Parse([]byte(s.text + "\n")) // A comment must end in a newline.
	switch {
	case err != nil:
		return nil, fmt.Errorf("it is no JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	case root.Value.Kind() != '{':
		return nil, errors.New("it is no JSON object")
	case !allowsComments && !root.IsStandard():
		return nil, errors.New("it has a comment or a trailing comma")
	}
	return s, nil
}

func (s *settings) String() string { return s.mark + s.text }

// find gives the value at a path of keys, or nil. Of two equal keys the last counts, as it does for the agents.
func (s *settings) find(keys []string) *hujson.Value {
	root, _ := hujson.Parse([]byte(s.text + "\n")) // openSettings has parsed it, and what is added is JSON.
	value := &root
	for _, key := range keys {
		object, isObject := value.Value.(*hujson.Object)
		if value = nil; isObject {
			for i, member := range object.Members {
				if member.Name.Value.(hujson.Literal).String() == key {
					value = &object.Members[i].Value
				}
			}
		}
		if value == nil {
			return nil
		}
	}
	return value
}

// ensure gives a key a value if it has none. The object that holds it must exist.
func (s *settings) ensure(keys []string, value any) {
	last := len(keys) - 1
	switch found := s.find(keys); {
	case found == nil:
		s.insert(s.find(keys[:last]), fmt.Sprintf("%q: ", keys[last]), value)
	case found.Value.Kind() == 'n':
		s.text = s.text[:found.StartOffset] + s.laidOut(value, "") + s.text[found.EndOffset:]
	}
}

// addUnless adds an entry to the list at a path of keys, unless one is there that matches. It is given each as compact JSON.
func (s *settings) addUnless(keys []string, entry any, matches func(entry string) bool) error {
	for depth := 1; depth <= len(keys); depth++ {
		empty, kind, noun := any(struct{}{}), hujson.Kind('{'), "an object"
		if depth == len(keys) {
			empty, kind, noun = []any{}, '[', "a list"
		}
		if s.ensure(keys[:depth], empty); s.find(keys[:depth]).Value.Kind() != kind {
			return fmt.Errorf("%s must be %s", strings.Join(keys[:depth], "."), noun)
		}
	}
	list := s.find(keys)
	isThere := slices.ContainsFunc(list.Value.(*hujson.Array).Elements, func(element hujson.Value) bool {
		element = element.Clone()
		element.Minimize()
		return matches(element.String())
	})
	if !isThere {
		s.insert(list, "", entry)
	}
	return nil
}

// insert adds a last member to an object or a list, on a line of its own after any comments.
func (s *settings) insert(container *hujson.Value, label string, value any) {
	var last *hujson.Value
	switch inner := container.Value.(type) {
	case *hujson.Object:
		if count := len(inner.Members); count > 0 {
			last = &inner.Members[count-1].Value
		}
	case *hujson.Array:
		if count := len(inner.Elements); count > 0 {
			last = &inner.Elements[count-1]
		}
	}
	line := s.text[strings.LastIndexByte(s.text[:container.StartOffset], '\n')+1:]
	outer := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	closing := container.EndOffset - 1
	end := len(strings.TrimRight(s.text[:closing], " \t\r\n"))
	head, space := s.text[:end], s.text[end:closing]
	if last != nil && last.AfterExtra == nil { // Otherwise it has a trailing comma.
		head = head[:last.EndOffset] + "," + head[last.EndOffset:]
	}
	if !strings.Contains(space, "\n") {
		space = s.newline + outer
	}
	s.text = head + s.newline + outer + s.unit + label + s.laidOut(value, outer+s.unit) + space + s.text[closing:]
}

func (s *settings) laidOut(value any, indent string) string {
	text, _ := json.MarshalIndent(value, indent, s.unit) // It is plain data.
	return strings.ReplaceAll(string(text), "\n", s.newline)
}
