package fields

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

const declarationLead = "Data model field "

// Declaration is a field as a data model writes it. Its type is in any programming language.
type Declaration struct{ Name, Type, Remarks string }

// Detail gives the declaration as one of an entity's details, which OfEntity reads back.
func (d Declaration) Detail() string {
	return declarationLead + d.Name + " as `" + strings.ReplaceAll(d.Type, "`", "") + "` " + d.Remarks
}

func parseDeclaration(detail string) (d Declaration, ok bool) {
	rest, led := strings.CutPrefix(detail, declarationLead)
	d.Name, rest, ok = strings.Cut(rest, " as `")
	d.Type, d.Remarks, _ = strings.Cut(rest, "` ")
	return d, led && ok
}

var (
	literal  = lazy.Regexp(`["']([^"']+)["']`)
	typeWord = lazy.Regexp(`\w+`)
	sized    = lazy.Regexp(`(?i)(?:char|varying|string)\s*\((\d{1,9})\)`)
)

// IsType reports whether a text is a type rather than a description.
func IsType(text string) bool {
	words := typeWord().FindAllString(text, maxNameWords+2)
	if len(words) == 0 {
		return false
	}
	first := strings.ToLower(words[0])
	known := english.List("stated-type").Has(first) || first == "enum"
	return len(words) == 1 && (known || len(english.NameOf(words[0])) > 1) || first == "enum" && len(words) == 2 ||
		known && len(words) <= maxNameWords-1 && slices.Contains([]string{"of", "null", "none"}, strings.ToLower(words[1])) ||
		strings.ContainsAny(text, "[<|") && len(words) <= maxNameWords+1
}

// declared gives the field of a declaration.
func (r entityReader) declared(d Declaration) Field {
	field := Named(english.NameOf(d.Name))
	if key := strings.Trim(d.Name, "_"); strings.Contains(key, "_") || key != "" && key[0] >= 'a' {
		field.Key = key
	}
	typed := r.readType(&field, d.Type)
	remarks := english.Split(d.Remarks)
	for _, remark := range splitOutsideBrackets(remarks, ";") {
		field.readRemark(remark, typed, strings.Contains(strings.ToLower(d.Type), "enum"))
	}
	field.Defaulted = remarks.Has("default", "defaults")
	field.Nullable = field.Nullable || remarks.Has("nullable")
	field.IsOptional = field.Nullable || strings.Contains(d.Type, "?") || remarks.Has("optional")
	field.Required = (field.Required || field.Key == "id") && !field.IsOptional
	field.ReadOnly = field.ReadOnly || english.List("sign.server-set").In(remarks) || field.Key == "version" && field.Type == "integer"
	field.Source = d.Remarks
	return field
}

// readType reads "Optional[List[str]]" and "VARCHAR(80)", and reports whether it knew the type.
func (r entityReader) readType(f *Field, written string) bool {
	if strings.Contains(written, "[]byte") || strings.Contains(written, "byte[]") || written == "Vec<u8>" {
		f.List = false
		f.setType("byte")
		return true
	}
	kinds := r.readTypeWords(f, written)
	values := Quoted(written)
	isList := slices.Index(kinds, "array") == 0 ||
		strings.Contains(written, "[]") && slices.Index(kinds, "object") != 0 || strings.HasSuffix(written, "[]")
	kinds = slices.DeleteFunc(kinds, func(kind string) bool { return kind == "array" })
	if f.Entity == nil && len(kinds) == 0 && len(values) < 2 && !isList {
		if strings.HasPrefix(written, "{") {
			f.List = false
			f.setType("object")
		}
		return false
	}
	f.List = isList
	switch {
	case len(values) > 1 && !slices.Contains(kinds, "object"):
		f.setValues(values)
	case len(kinds) == 0 || f.Entity != nil:
	case kinds[0] == "string" && len(kinds) > 1 && !slices.Contains([]string{"integer", "number", "boolean", "object"}, kinds[1]):
		f.setType(kinds[1]) // "string (UUID)"
	case kinds[0] == "number" && f.Type == "integer" && strings.HasPrefix(written, "number"): // JavaScript has no integers.
	case kinds[0] == "date" && (f.Name.Head() == "at" ||
		strings.HasPrefix(written, "Date") && f.Format != "date" && !strings.HasPrefix(written, "DateOnly")):
		f.setType("date-time")
	default:
		f.setType(kinds[0])
	}
	if size := sized().FindStringSubmatch(written); size != nil && !f.List && f.Format != "date-time" {
		f.Max = number(size[1])
	}
	return true
}

// readTypeWords notes an entity or a null in a type, and gives the JSON types and formats of its other words.
func (r entityReader) readTypeWords(f *Field, written string) (kinds []string) {
	f.Nullable = strings.HasPrefix(written, "*")
	for _, word := range typeWord().FindAllString(literal().ReplaceAllString(written, ""), -1) {
		lower := strings.ToLower(word)
		f.Nullable = f.Nullable || slices.Contains([]string{"null", "none", "nullable", "optional", "option"}, lower)
		if kind := english.List("stated-type").Value(lower); kind != "" {
			kinds = append(kinds, kind)
		} else if entity := r.entities.Named(english.NameOf(word)); entity != nil && !slices.Contains(kinds, "object") {
			f.Entity = entity
		}
	}
	return kinds
}

// readRemark reads one constraint or description of a declared field.
func (f *Field) readRemark(remark english.Words, typed, isEnum bool) {
	for _, clause := range splitOutsideBrackets(remark, ",", "(", ")") {
		clause = clause.From(clause.Skip(0, "("))
		demands := clause.Is(0, "required", "mandatory") && !english.IsContent(clause.At(1)) || clause.Is(0, "not") && clause.Is(1, "null")
		f.Required = f.Required || demands && !clause.Has("if", "when", "for", "unless")
	}
	if f.Type == "string" && f.Entity == nil && len(f.Enum) == 0 {
		if values := valuesIn(remark, isEnum || english.List("enumerated").Has(f.Name.Head())); len(values) > 0 {
			f.setValues(values)
		} else if f.Format == "" && f.Name.Head() == "id" && remark.Has("uuid", "guid") {
			f.Format = "uuid"
		} else if !typed && remark.Is(0, "whether") {
			f.Type, f.Format, f.List = "boolean", "", false
		}
	}
	if len(f.Enum) == 0 && !remark.Has("if", "when", "e.g") {
		f.bound(remark)
	}
}

// valuesIn finds a list of values in a remark. Unless one is expected, the remark must announce it.
func valuesIn(remark english.Words, expected bool) []string {
	if remark.Has("e.g", "etc", "example", "like") {
		return nil
	}
	for i := range remark {
		if remark.Is(i, "enum") || remark.Is(i, "one") && remark.Is(i+1, "of") {
			if end := remark[i:].Find(")"); end > 0 {
				remark = remark[:i+end]
			}
			return enumeration(remark[i:])
		}
	}
	if !expected {
		return nil
	}
	candidates := remarks(remark)
	if dash := remark.Find("-"); dash >= 0 {
		candidates = append(candidates, remark[dash+1:])
	}
	for _, candidate := range candidates {
		constraint := func(value string) bool { return english.List("constraint").In(english.Split(value)) }
		if values := enumeration(candidate); len(values) > 0 && !slices.ContainsFunc(values, constraint) {
			return values
		}
	}
	return nil
}

// Quoted gives the texts that stand in quotes in some code.
func Quoted(code string) []string {
	return lists.Map(literal().FindAllStringSubmatch(code, -1), func(match []string) string { return match[1] })
}
