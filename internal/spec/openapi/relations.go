package openapi

import (
	"fmt"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/specreferee/referee/internal/base/lists"
)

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
