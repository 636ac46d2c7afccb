// Package outline reads a file of any language into one form, which keeps how values are made and passed on.
package outline

import (
	"cmp"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Facts is the outline of one file: how its values are made and passed on, in
// one form for all languages and with no control flow.
type Facts struct {
	Path      string
	Language  syntax.Language
	Dialect   *Dialect
	Generated bool
	Globals   map[string]*Variable
	// Wildcards are the modules whose every name the file imports or exports.
	Wildcards []*Expr
	Calls     []*Expr
	// Casts are the values for which the file declares a type.
	Casts   []*Expr
	Stores  []Store
	Classes []*Class
	// Methods are Go's and Rust's, which are declared apart from their types.
	Methods []*Function
	// Extensions are the functions that C# and Kotlin add to a type from outside.
	Extensions []*Function
	// Namespace is the one that the file declares its names in, and Opened are those whose names it may use.
	Namespace string
	Opened    []string
	// GarbledLine is the first that seems to declare a route and could not be parsed, or 0.
	GarbledLine int32
	// Proxied are the path prefixes that a development proxy rewrites.
	Proxied []string
	// WrapsReplies says that the file installs something that reshapes every response.
	WrapsReplies bool
}

// Kind says what an expression is.
type Kind uint8

// The kinds, each with the fields that count for it.
const (
	Unknown Kind = iota
	Textual
	Numeric
	Boolean
	Absent
	Named
	Selector // Of.Text
	Invoke   // Of(Items), inside Func; Type is the first type argument
	Joined   // Items, concatenated
	Choice   // one of Items, by a condition
	Fallback // the first of Items that is set
	Assigned // one of Items, which were assigned one after another
	Record   // Items by key
	Sequence
	Element // any item of Of
	AnyKey  // any key of Of
	Lambda
	Declared // Class
	Cast     // Of, as Type
	Generic  // Of<Items>
	Imported // the module Text
	Self
	// The rest arise only in evaluation.
	Library
	Module
	Parameter
)

// Spread is the key of an item that is unpacked into its parent.
const Spread = "..."

// Pair is the key of an item whose own key is no plain name. The item is a Sequence of that key and its value.
const Pair = "=>"

// Block is the key of the block that a Ruby call is given.
const Block = "&"

// Expr is an expression or a type.
type Expr struct {
	Kind Kind
	// IsSymbol tells Ruby's :show from "show".
	IsSymbol  bool
	Line      int32
	Text, Key string
	Of, Type  *Expr
	Items     []*Expr
	Variable  *Variable
	Func      *Function
	Class     *Class
	File      *Facts
	Decorates *Function
}

// Variable is a name with all that is assigned to it.
type Variable struct {
	Name   string
	Type   *Expr
	Values []*Expr
	// Owner is set for a parameter, whose values hold its default.
	Owner *Function
	Index int
	Marks []*Expr
}

// Function is a function or method, with or without a name.
type Function struct {
	Name    string
	Params  []*Variable
	Returns []*Expr
	Result  *Expr
	// Receiver is the type of which it is a method.
	Receiver *Expr
	// Extends is the parameter for the object of an extension. It is not among Params.
	Extends *Variable
	// IsInternal says that it is static or not public, so that no framework takes it for an action.
	IsInternal bool
	Calls      []*Expr
	Casts      []*Expr
	Marks      []*Expr
	// Verbs are the only request methods that its body accepts, if it says.
	Verbs []string
	Outer *Function
	File  *Facts
	Line  int32
}

// Class is a class, struct, interface or the like.
type Class struct {
	// Name has dots between its parts, and holds the namespace where the language has those.
	Name                    string
	IsAbstract, IsInterface bool
	Bases                   []*Expr
	// Interfaces are those that a Java or Kotlin class implements.
	Interfaces []*Expr
	Members    map[string]*Variable
	Fields     []Field
	Methods    []*Function
	Marks      []*Expr
	// Custom says that what it declares does not tell all: its JSON form, or in Ruby its methods.
	Custom bool
	File   *Facts
}

// Field is a field under its name in JSON.
type Field struct {
	Name string
	Type *Expr
	Need Need
}

// Need says how much a type depends on a field.
type Need uint8

// The degrees of need, least first.
const (
	Optional Need = iota
	// Expected is a field of a type that does not say which fields it requires.
	Expected
	Required
)

// Store is an assignment to a field.
type Store struct{ Target, Value *Expr }

// At gives a place in the file.
func (f *Facts) At(line int32) *pb.Location { return &pb.Location{Path: f.Path, Line: line} }

// At gives the place of a call.
func (e *Expr) At() *pb.Location { return e.File.At(e.Line) }

// IsScript reports whether the file is JavaScript or TypeScript.
func (f *Facts) IsScript() bool { return f.Family() == syntax.JavaScript }

// Family gives one language for those whose files import each other.
func (f *Facts) Family() syntax.Language {
	if f.Language == syntax.TypeScript {
		return syntax.JavaScript
	}
	return f.Language
}

// Name gives the last name in an expression: the c of a.b.c or of a.b.c().
func (e *Expr) Name() string {
	switch {
	case e == nil:
		return ""
	case e.Kind == Invoke || e.Kind == Cast || e.Kind == Generic:
		return e.Of.Name()
	case e.Kind == Lambda:
		return e.Func.Name
	case e.Kind == Parameter:
		return e.Variable.Name
	case e.Kind == Named || e.Kind == Selector || e.Kind == Library:
		return e.Text[strings.LastIndexByte(e.Text, '.')+1:]
	}
	return ""
}

// Arg gives the item with one of the keys, or else the keyless one at a position.
func (e *Expr) Arg(position int, keys ...string) *Expr {
	for _, item := range e.Items {
		if item.Key != "" && slices.Contains(keys, item.Key) {
			return item
		}
	}
	if position >= 0 && position < len(e.Items) && e.Items[position].Key == "" {
		return e.Items[position]
	}
	return nil
}

// Last gives the last item, unless it has a key.
func (e *Expr) Last() *Expr { return e.Arg(len(e.Items) - 1) }

// Marked finds a decorator or annotation by name.
func Marked(marks []*Expr, names ...string) *Expr {
	return lists.Find(marks, func(mark *Expr) bool { return slices.Contains(names, mark.Name()) })
}

// Constructor gives the class's own constructor, or nil.
func (c *Class) Constructor() *Function {
	if v := cmp.Or(c.Members["constructor"], c.Members["__init__"]); v != nil && len(v.Values) > 0 {
		return v.Values[0].Func
	}
	return nil
}

// IsImport reports whether a name stands for a module.
func (v *Variable) IsImport() bool { return len(v.Values) > 0 && v.Values[0].Kind == Imported }
