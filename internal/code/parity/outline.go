package parity

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/syntax"
)

// Facts is the outline of one file: how its values are made and passed on, in
// one form for all languages and with no control flow.
type Facts struct {
	path      string
	language  syntax.Language
	generated bool
	globals   map[string]*variable
	// wildcards are the modules whose every name the file imports or exports.
	wildcards []*expr
	calls     []*expr
	// casts are the values for which the file declares a type.
	casts   []*expr
	stores  []store
	classes []*class
	// methods are Go's and Rust's, which are declared apart from their types.
	methods []*function
	// proxied are the path prefixes that a development proxy rewrites.
	proxied []string
	// wrapsReplies says that the file installs something that reshapes every response.
	wrapsReplies bool
}

type kind uint8

const (
	unknown kind = iota
	textual
	numeric
	boolean
	absent
	named
	selector // of.text
	invoke   // of(items), inside fn; typ is the first type argument
	joined   // items, concatenated
	choice   // one of items, by a condition
	fallback // the first of items that is set
	assigned // one of items, which were assigned one after another
	record   // items by key
	sequence
	element // any item of of
	lambda
	declared // class
	cast     // of, as typ
	generic  // of<items>
	imported // the module text
	self
	// The rest arise only in evaluation.
	library
	module
	parameter
)

// spread is the key of an item that is unpacked into its parent.
const spread = "..."

// expr is an expression or a type. The comments on kinds say which fields count.
type expr struct {
	kind      kind
	line      int32
	text, key string
	of, typ   *expr
	items     []*expr
	variable  *variable
	fn        *function
	class     *class
	file      *Facts
	decorates *function
}

type variable struct {
	name   string
	typ    *expr
	values []*expr
	// owner is set for a parameter, whose values hold its default.
	owner *function
	index int
	marks []*expr
}

type function struct {
	name    string
	params  []*variable
	returns []*expr
	result  *expr
	// receiver is the type of which it is a method.
	receiver *expr
	calls    []*expr
	casts    []*expr
	marks    []*expr
	// verbs are the only request methods that its body accepts, if it says.
	verbs []string
	outer *function
	file  *Facts
	line  int32
}

// class is a class, struct, interface or the like.
type class struct {
	name    string
	bases   []*expr
	members map[string]*variable
	fields  []field
	methods []*function
	marks   []*expr
	// custom says that its fields do not tell its JSON form.
	custom bool
	file   *Facts
}

// field is a field under its name in JSON.
type field struct {
	name string
	typ  *expr
	need need
}

type need uint8

const (
	optional need = iota
	// expected is a field of a type that does not say which fields it requires.
	expected
	required
)

// store is an assignment to a field.
type store struct{ target, value *expr }

func (f *Facts) at(line int32) *pb.Location { return &pb.Location{Path: f.path, Line: line} }

func (f *Facts) isScript() bool {
	return f.language == syntax.JavaScript || f.language == syntax.TypeScript
}

// name gives the last name in an expression: the c of a.b.c or of a.b.c().
func (e *expr) name() string {
	switch {
	case e == nil:
		return ""
	case e.kind == invoke || e.kind == cast || e.kind == generic:
		return e.of.name()
	case e.kind == lambda:
		return e.fn.name
	case e.kind == parameter:
		return e.variable.name
	case e.kind == named || e.kind == selector || e.kind == library:
		return e.text[strings.LastIndexByte(e.text, '.')+1:]
	}
	return ""
}

// arg gives the item with one of the keys, or else the keyless one at a position.
func (e *expr) arg(position int, keys ...string) *expr {
	for _, item := range e.items {
		if item.key != "" && slices.Contains(keys, item.key) {
			return item
		}
	}
	if position >= 0 && position < len(e.items) && e.items[position].key == "" {
		return e.items[position]
	}
	return nil
}

func (e *expr) last() *expr { return e.arg(len(e.items) - 1) }

// marked finds a decorator or annotation by name.
func marked(marks []*expr, names ...string) *expr {
	for _, mark := range marks {
		if slices.Contains(names, mark.name()) {
			return mark
		}
	}
	return nil
}

func oneOf(text string, words ...string) bool { return slices.Contains(words, text) }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// verbOf gives the request method that a word names, or "".
func verbOf(word string) string {
	if word = strings.ToUpper(word); oneOf(word, "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS") {
		return word
	}
	return ""
}
