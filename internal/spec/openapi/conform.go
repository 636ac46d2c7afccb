package openapi

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/yamltree"
)

// Defect is a departure from OpenAPI 3.1.
type Defect struct {
	// Object is the path of the object at fault, such as components.schemas.Loan.
	Object          string
	Message, Remedy string
	Location        *pb.Location
	// Owner is that object. UnknownField is set where it has a key that OpenAPI lacks.
	Owner        Value
	UnknownField string
}

// Defects lists every departure from OpenAPI 3.1 but those that callers report
// in their own terms: the version, a missing info or its title and version,
// dangling references, repeated operation ids and operations with no response.
func (d *Document) Defects(ctx context.Context) ([]Defect, error) {
	i := &inspector{document: d, library: newLibrary(ctx), schemes: map[string]bool{}}
	for name := range d.Root.Get("components", "securitySchemes").Pairs() {
		i.schemes[name.Value] = true
	}
	for _, o := range d.objects {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		i.inspect(o)
	}
	for _, operation := range d.Operations {
		i.checkPathParameters(operation)
	}
	return i.defects, nil
}

type inspector struct {
	document *Document
	library  *library
	defects  []Defect
	// schemes holds the names of the declared security schemes.
	schemes map[string]bool
}

func (i *inspector) report(o *object, at *yamltree.Node, remedy, format string, args ...any) {
	i.defects = append(i.defects, Defect{
		Object: o.name(), Owner: o.Value, Location: at.Location(o.file.path), Message: fmt.Sprintf(format, args...), Remedy: remedy,
	})
}

func (i *inspector) inspect(o *object) {
	if !o.IsMap() {
		if _, isBool := o.Bool(); !isBool || o.kind.name != "schema" {
			i.report(o, o.at, "Write it as a mapping; {} is an empty one.", "must be a mapping, but is %s", o.Describe())
		}
		return
	}
	if o.isPlainReference() {
		i.checkType(o, o.kind.fields["$ref"], o.Key("$ref"), o.Get("$ref"))
		return
	}
	wellTyped := true
	for key, value := range o.Pairs() {
		f, known := o.kind.field(key.Value)
		switch {
		case known && !o.kind.isLater(key.Value):
			wellTyped = i.checkType(o, f, key, value) && wellTyped
		case !isExtension(key.Value) && o.kind.name != "schema": // JSON Schema allows any keyword.
			i.report(o, key.Node, "Correct its spelling or indentation, or start its name with x- to make it an extension.",
				"has the field %q, which OpenAPI 3.1 does not define there", key.Value)
			i.defects[len(i.defects)-1].UnknownField = key.Value
		}
	}
	i.checkRelations(o)
	if wellTyped {
		for _, err := range i.library.judge(o) {
			i.report(o, o.at, "Correct it as the OpenAPI 3.1 specification describes.", "is not valid: %v", err)
		}
	}
}

// checkType leaves the inside of nested objects to their own turn.
func (i *inspector) checkType(o *object, f field, key, value Value) bool {
	before := len(i.defects)
	switch {
	case value.IsNull() && isRequiredText(o.kind, key.Value):
	case f.inList && !value.IsList():
		i.report(o, key.Node, "Write it as a list.", "has a wrong %s: it must be a list, but is %s", key.Value, value.Describe())
	case f.inMap && !value.IsMap():
		i.report(o, key.Node, "Write it as a mapping; {} is an empty one.",
			"has a wrong %s: it must be a mapping, but is %s", key.Value, value.Describe())
	case f.object != nil:
	case f.inList:
		for index, item := range value.Items() {
			i.checkScalar(o, f.scalar, key.Value+"."+strconv.Itoa(index), item)
		}
	case f.inMap:
		for name, item := range value.Pairs() {
			i.checkScalar(o, f.scalar, key.Value+"."+name.Value, item)
		}
	default:
		i.checkScalar(o, f.scalar, key.Value, value)
	}
	return len(i.defects) == before
}

// isRequiredText names the fields whose absence callers report, null included.
func isRequiredText(k *kind, name string) bool {
	return k.name == "info" && (name == "title" || name == "version") ||
		k.name == "operation" && (name == "summary" || name == "operationId")
}

func (i *inspector) checkScalar(o *object, scalar, name string, value Value) {
	var wanted, remedy string
	switch _, isBool := value.Bool(); {
	case scalar == "string" && !value.IsString():
		wanted, remedy = "a string", "Put the text in quotes."
	case scalar == "boolean" && !isBool:
		wanted, remedy = "true or false", "Write true or false, without quotes."
	case scalar == "number" && !value.IsNumber():
		wanted, remedy = "a number", "Write the number itself, without quotes."
	case scalar == "count" && !isCount(value):
		wanted, remedy = "a whole number that is not negative", "Write such a number, without quotes."
	case scalar == "typeNames" && !isTypeNames(value):
		wanted, remedy = "a type's name or a list of them", `Name the type; the null type is written "null", in quotes.`
	default:
		return
	}
	i.report(o, value.Node, remedy, "has a wrong %s: it must be %s, but is %s", name, wanted, value.Describe())
}

func isCount(value Value) bool {
	number, err := strconv.ParseFloat(value.Text(), 64)
	return value.IsNumber() && err == nil && number >= 0 && (number > 1<<53 || number == float64(int64(number)))
}

func isTypeNames(value Value) bool {
	for _, item := range value.Items() {
		if !item.IsString() {
			return false
		}
	}
	return value.IsString() || value.IsList() && value.Len() > 0
}

// checkRelations applies the rules between an object's keys and children,
// which the library cannot see in an object that has been cut out.
func (i *inspector) checkRelations(o *object) {
	switch o.kind.name {
	case "root":
		i.checkUnique(o, "tags", func(tag Value) string { return tag.Get("name").Text() })
	case "paths":
		i.checkPaths(o)
	case "pathItem", "operation":
		i.checkUnique(o, "parameters", i.parameterName)
	case "responses":
		for key := range o.Pairs() {
			if !isExtension(key.Value) && !isResponseKey(key.Value) {
				i.report(o, key.Node, `Use a status code such as "404", a range such as "4XX", or default.`,
					"has the key %q, which is no status", key.Value)
			}
		}
	case "components":
		i.checkComponentNames(o)
	case "securityRequirement":
		for key := range o.Pairs() {
			if !i.schemes[key.Value] {
				i.report(o, key.Node, "Declare it under components.securitySchemes.", "names the security scheme %q, which is not declared", key.Value)
			}
		}
	case "parameter", "header", "mediaType":
		i.checkExclusive(o, "example", "examples")
	case "example":
		i.checkExclusive(o, "value", "externalValue")
	case "schema":
		for _, name := range []string{"allOf", "anyOf", "oneOf"} {
			if list := o.Get(name); list.IsList() && list.Len() == 0 {
				i.report(o, list.Node, "Add a schema to it, or remove it.", "has an empty %s", name)
			}
		}
	}
}

func (i *inspector) checkExclusive(o *object, first, second string) {
	if o.Get(first).Exists() && o.Get(second).Exists() {
		i.report(o, o.Key(second).Node, "Keep one of them.", "has both %s and %s", first, second)
	}
}

func (i *inspector) checkUnique(o *object, list string, nameOf func(Value) string) {
	seen := map[string]bool{}
	for _, item := range o.Get(list).Items() {
		name := nameOf(item)
		if name != "" && seen[name] {
			i.report(o, item.Node, "Remove the repeat.", "lists %s twice under %s", name, list)
		}
		seen[name] = true
	}
}

func (i *inspector) parameterName(parameter Value) string {
	parameter = i.document.Resolve(parameter)
	if parameter.Get("name").Text() == "" {
		return ""
	}
	return parameter.Get("name").Text() + " (in " + parameter.Get("in").Text() + ")"
}

func (i *inspector) checkPaths(paths *object) {
	byShape := map[string]string{}
	for key := range paths.Pairs() {
		shape, _ := Template(key.Value)
		switch twin, taken := byShape[shape]; {
		case isExtension(key.Value):
		case !strings.HasPrefix(key.Value, "/"):
			i.report(paths, key.Node, "Start it with a slash.", "has the path %q, which does not start with a slash", key.Value)
		case taken:
			i.report(paths, key.Node, "Merge the two into one path.", "has %s and %s, which differ only in their parameters' names", twin, key.Value)
		default:
			byShape[shape] = key.Value
		}
	}
}

func (i *inspector) checkComponentNames(components *object) {
	for section, entries := range components.Pairs() {
		for name := range entries.Pairs() {
			if !isExtension(section.Value) && openapi3.ValidateIdentifier(name.Value) != nil {
				i.report(components, name.Node, `Use only letters, digits, ".", "-" and "_".`,
					"has the name %q under %s, which is not allowed", name.Value, section.Value)
			}
		}
	}
}

func (i *inspector) checkPathParameters(operation *Operation) {
	_, names := Template(operation.Model.GetPath())
	report := func(message, remedy string) {
		i.defects = append(i.defects, Defect{Object: operation.Route(), Message: message, Remedy: remedy, Location: operation.At("parameters")})
	}
	declared, allKnown := map[string]bool{}, true
	inPath := lists.Set(names)
	for _, parameter := range operation.Parameters() {
		parameter = i.document.Resolve(parameter)
		name := parameter.Get("name").Text()
		allKnown = allKnown && name != ""
		if name == "" || parameter.Get("in").Text() != openapi3.ParameterInPath {
			continue
		}
		declared[name] = true
		if !inPath[name] {
			report(fmt.Sprintf("declares the path parameter %q, which its path lacks", name), "Add {"+name+"} to the path, or remove the parameter.")
		}
	}
	for _, name := range names {
		// A parameter that cannot be read may be the missing one, and is a defect already.
		if !declared[name] && allKnown {
			report("does not declare the path parameter {"+name+"}", "Add a parameter with name: "+name+", in: path and required: true.")
		}
	}
}

func isResponseKey(key string) bool {
	if len(key) != 3 {
		return key == "default"
	}
	return key[0] >= '1' && key[0] <= '5' && (key[1:] == "XX" || strings.Trim(key, "0123456789") == "")
}
