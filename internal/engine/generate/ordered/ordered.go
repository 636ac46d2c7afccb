// Package ordered writes YAML and JSON whose keys keep the order in which they were set.
package ordered

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/specreferee/referee/internal/base/lists"
)

// Map is a mapping. Its values are strings, booleans, ints, float64s, *Maps,
// and slices of strings or *Maps.
type Map struct {
	keys   []string
	values map[string]any
}

// Of makes a mapping with one key.
func Of(key string, value any) *Map { return new(Map).Set(key, value) }

// Set gives a key its value. A new key goes last.
func (m *Map) Set(key string, value any) *Map {
	if m.values == nil {
		m.values = map[string]any{}
	}
	if _, known := m.values[key]; !known {
		m.keys = append(m.keys, key)
	}
	m.values[key] = value
	return m
}

// SetIf sets a key where the condition holds.
func (m *Map) SetIf(condition bool, key string, value any) *Map {
	if condition {
		m.Set(key, value)
	}
	return m
}

// Merge sets every key of another mapping, which may be nil.
func (m *Map) Merge(other *Map) *Map {
	for i := range other.Len() {
		m.Set(other.keys[i], other.values[other.keys[i]])
	}
	return m
}

// Child gives the mapping under a key, which it adds if need be.
func (m *Map) Child(key string) *Map {
	child, ok := m.values[key].(*Map)
	if !ok {
		child = &Map{}
		m.Set(key, child)
	}
	return child
}

// Keys lists the keys in order.
func (m *Map) Keys() []string { return m.keys }

// Len counts the keys.
func (m *Map) Len() int {
	if m == nil {
		return 0
	}
	return len(m.keys)
}

// MarshalJSON writes the keys in order.
func (m *Map) MarshalJSON() ([]byte, error) {
	out := bytes.NewBufferString("{")
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for i, key := range m.keys {
		if i > 0 {
			out.WriteByte(',')
		}
		if err := encoder.Encode(key); err != nil {
			return nil, err
		}
		out.WriteByte(':')
		if err := encoder.Encode(m.values[key]); err != nil {
			return nil, err
		}
	}
	return append(out.Bytes(), '}'), nil
}

// JSON gives the mapping as an indented document.
func (m *Map) JSON() (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(m)
	return out.String(), err
}

// YAML gives the mapping as a document that YAML 1.1 and 1.2 read alike.
func (m *Map) YAML() (string, error) {
	text, err := yaml.Dump(node(m), yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
	return string(text), err
}

func node(value any) *yaml.Node {
	switch value := value.(type) {
	case *Map:
		mapping := &yaml.Node{Kind: yaml.MappingNode, Content: make([]*yaml.Node, 0, 2*len(value.keys))}
		for _, key := range value.keys {
			mapping.Content = append(mapping.Content, node(key), node(value.values[key]))
		}
		return mapping
	case []*Map:
		return sequence(value, 0)
	case []string:
		return sequence(value, yaml.FlowStyle)
	case string:
		scalar := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(value, "\uFFFD")}
		if needsQuotes(value) {
			scalar.Style = yaml.DoubleQuotedStyle
		}
		return scalar
	case float64:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatFloat(value, 'f', -1, 64)}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)}
}

func sequence[T any](items []T, style yaml.Style) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Style: style, Content: lists.Map(items, func(item T) *yaml.Node { return node(item) })}
}

// needsQuotes reports whether some reader could take a plain scalar for a
// boolean, number, date, null or merge key.
func needsQuotes(text string) bool {
	if text == "" || strings.ContainsAny(text[:1], "+-.~=<") {
		return true
	}
	if unicode.IsDigit(rune(text[0])) {
		return strings.Count(text, ".") != 2 || strings.Trim(text, "0123456789.") != "" // Versions are safe.
	}
	return len(text) <= len("false") &&
		slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(text))
}
