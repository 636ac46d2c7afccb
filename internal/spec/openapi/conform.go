package openapi

import (
	"context"
	"fmt"
	"strconv"

	pb "github.com/specreferee/referee/gen/referee/v1"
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
