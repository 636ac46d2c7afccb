// Package fields reads the names, types and limits of data out of prose.
package fields

import (
	"slices"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// maxNameWords is the length past which words are a sentence, not a name.
const maxNameWords = 4

// Field is one property of a thing.
type Field struct {
	// Key is the property's name, and Name its words.
	Key  string
	Name english.Name
	// Type and Format are JSON Schema's. With List, they are those of the items.
	Type, Format string
	// Entity is set where the value is a key entity.
	Entity *pb.Entity
	Enum   []string
	// Min and Max bound a number, the length of a string or the size of a list.
	Min, Max *float64
	// AboveMin says that Min itself is not allowed.
	AboveMin bool

	List, Required, Nullable, ReadOnly bool
	// IsOptional says that the text calls it so, which outweighs any custom.
	IsOptional bool
	// Defaulted says that a caller may leave it out even if it is required.
	Defaulted bool
	// Source is the text that it was read from.
	Source string
}

// Named makes a field with the type that its name suggests.
func Named(name english.Name) Field {
	field := Field{Key: name.Camel(), Name: name, Type: "string", ReadOnly: isServerSet(name)}
	head := name.Head()
	if len(name) > 1 && name[:1].Has("is", "has", "can") {
		field.Type = "boolean"
		return field
	}
	if head == "address" && len(name) > 1 && name[len(name)-2] == "email" {
		head = "email"
	}
	if len(name) > 1 && name[:1].Has("max", "min", "num", "total") && english.IsPlural(head) && typeByName(head) != "number" {
		head = "count"
	}
	if len(name) > 1 && head == "time" && english.List("measured").Has(name[len(name)-2]) {
		head = "amount"
	}
	if head == "number" && name.Has("sequence", "version", "page", "line", "attempt") {
		head = "count"
	}
	if head == "date" && field.ReadOnly || len(name) == 2 && name[0] == "last" && english.List("occasion").Has(head) {
		head = "timestamp"
	}
	if kind := typeByName(head); kind != "" {
		field.setType(kind)
	} else if english.IsPlural(head) {
		field.List = true
		field.setType(typeByName(english.Singular(head)))
	}
	return field
}

// isServerSet knows ids, counters and the times at which something happened.
func isServerSet(name english.Name) bool {
	if listed := english.List("read-only").Has(name.String()); listed || len(name) < 2 {
		return listed
	}
	if by := slices.Index(name, "by"); by > 0 && english.List("happening").Has(name[by-1]) {
		return true
	}
	event, kind := name[len(name)-2], typeByName(name.Head())
	happened := name[0] == "last" || english.List("happening").Has(event) ||
		name.Head() == "at" && strings.HasSuffix(event, "ed") && !english.List("planned").Has(event)
	return happened && (kind == "date-time" || kind == "date" || english.List("occasion").Has(name.Head())) ||
		name.Head() == "count" && english.List("tallied").Has(event)
}

// IsSecret reports whether the field may be sent but never shown.
func (f *Field) IsSecret() bool {
	secrets := english.List("secret")
	return f.Type == "string" && f.Entity == nil && len(f.Enum) == 0 &&
		(secrets.HasNoun(f.Name.Head()) || secrets.Has(f.Name.Last(2).Singular().String())) &&
		!f.Name.Has("page", "next", "continuation")
}

// setValues makes the field an enum, which needs no other limit.
func (f *Field) setValues(values []string) {
	f.Type, f.Format, f.Enum = "string", "", english.Distinct(values)
	if !f.List {
		f.Min, f.Max = nil, nil
	}
}

func typeByName(head string) string {
	for _, kind := range []string{"integer", "number", "boolean", "date-time", "date", "email", "uri", "object"} {
		if english.List("type." + kind).Has(head) {
			return kind
		}
	}
	return ""
}

// setType takes a JSON type or a string's format.
func (f *Field) setType(kind string) {
	switch kind {
	case "":
	case "array":
		f.List = true
	case "string":
		f.Type = kind
	case "integer", "number", "boolean", "object":
		f.Type, f.Format = kind, ""
	default:
		f.Type, f.Format = "string", kind
	}
}

// IsNumeric reports whether the field is one number.
func (f *Field) IsNumeric() bool { return !f.List && (f.Type == "integer" || f.Type == "number") }

// refine reads what is said beside a field's name: "(integer, 1-99, optional)".
func (f *Field) refine(words english.Words) {
	f.IsOptional = f.IsOptional || words.Has("optional", "nullable", "if", "when") || words.Has("not") && !words.Has("empty", "null")
	f.Required = (f.Required || words.Has("required", "mandatory")) && !f.IsOptional
	if values := enumeration(words); len(values) > 0 && f.canEnumerate(values) {
		f.setValues(values)
		return
	}
	if english.Wrapper.HasNoun(f.Name.Head()) && words.Has(",") {
		f.Type, f.Format, f.List = "object", "", false // "profile information (email, name)"
		return
	}
	for i, word := range words {
		alone := (!english.IsContent(words.At(i+1)) || words.Is(i+1, "format")) &&
			!english.List("type-in-code").Has(word.Text) && !words.Has("e.g")
		if kind := english.List("stated-type").Value(word.Text); kind != "" && alone && (!words.Is(i+1, "of") || kind == "array") {
			f.List = f.List && (kind == "array" || words.Has("list", "array") || !english.IsPlural(f.Name.Head()))
			f.setType(kind)
		}
	}
	if at := words.Find("one"); at >= 0 && words.Is(at+1, "of") {
		if values := enumeration(words[at:]); len(values) > 0 {
			f.setValues(values)
		}
	}
	f.Nullable = f.Nullable || words.Has("nullable")
	f.bound(words)
}

// canEnumerate tells "status (open, closed)" from "contact details (name, email)".
func (f *Field) canEnumerate(values []string) bool {
	names := slices.ContainsFunc(values, func(value string) bool {
		head := english.NameOf(value).Head()
		return english.Attribute.Has(head) || english.List("datum").Has(head)
	})
	return f.Entity == nil && f.Type != "object" && f.Type != "boolean" && !f.List && !english.Wrapper.Has(f.Name.Head()) && !names
}

// enumeration reads "a, b or c", "a/b" and "one of: a, b".
func enumeration(words english.Words) []string {
	words = words.From(words.Skip(words.Find(":")+1, "one", "of", "either", "enum", "(", "["))
	var values, value []string
	types := 0
	for i := range len(words) + 1 {
		switch {
		case i == len(words) || words.Is(i, ",", "/", "|", "or", "and", ")", "]", "."):
			if text := strings.Join(value, " "); text != "" && !slices.Contains(values, text) {
				values = append(values, text)
			}
			value = nil
		case len(value) == 0 && words.Is(i, "for", "with", "from", "of", "a", "an", "the") && english.IsContent(words.At(i+1)),
			english.List("not-value").Has(words.At(i)), len(value) == 2, len(words[i:i+1].Name()) == 0, isRange(words.At(i)):
			return nil
		default:
			value = append(value, words[i].Raw)
			if english.List("stated-type").Has(words.At(i)) &&
				!words.Is(i, "email", "text", "json", "url") && !english.List("type-in-code").Has(words.At(i)) {
				types++
			}
		}
	}
	if len(values) < 2 || types == 1 {
		return nil
	}
	return values
}

func isRange(word string) bool {
	low, high, _ := strings.Cut(word, "-")
	return number(low) != nil && number(high) != nil
}

func number(word string) *float64 {
	if digits := english.List("number").Value(word); digits != "" {
		word = digits
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(word, ",", ""), 64)
	if err != nil || strings.Trim(word, "0123456789.,") != "" {
		return nil
	}
	return &value
}
