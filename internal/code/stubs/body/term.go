package body

import (
	"slices"
	"strings"
)

// kind is the sort of a term. The readers map each language's syntax onto these few.
type kind int

const (
	// opaque is whatever a reader does not take apart, such as a switch. It counts as work.
	opaque kind = iota
	// literal has its source as text.
	literal
	name
	// member selects text from target.
	member
	// call calls target with parts.
	call
	// construct makes an instance of the class text from parts.
	construct
	// record is a literal collection or structure, of the type text if it names one.
	record
	// template is a string with parts put into it.
	template
	// operation applies the operator text to parts.
	operation
	// closure has its parameters as target, where they are known.
	closure
	block
	// branch has its condition as target, and parts of which any may run.
	branch
	// loop puts each item of its first part into target, and runs the other parts.
	loop
	// mapping is a loop that collects the values of its second part.
	mapping
	// cut is a slice of target.
	cut
	// assign puts parts into target.
	assign
	give
	throw
)

// term is an expression or a statement, in any language.
type term struct {
	kind   kind
	text   string
	target *term
	parts  []*term
}

func group(kind kind, parts ...*term) *term { return &term{kind: kind, parts: parts} }

// path gives the names along a chain of members and calls: a.b().c gives a, b, c.
func (t *term) path() []string {
	switch t.kind {
	case name, construct:
		return []string{t.text}
	case member:
		return append(t.target.path(), t.text)
	case call:
		return t.target.path()
	}
	return []string{""}
}

// wording gives the names and literals in a term, which is all that it can say.
func (t *term) wording() string {
	if t == nil {
		return ""
	}
	return t.target.wording() + " " + t.text + strings.Join(wordings(t.parts), "")
}

func wordings(terms []*term) []string {
	texts := make([]string, len(terms))
	for i, t := range terms {
		texts[i] = t.wording()
	}
	return texts
}

// parameter is a declared parameter. Its name is empty if it has none.
type parameter struct{ name, typeName string }

// source is a function as a reader presents it. Statements are read only on
// demand, since the first one usually shows that the function works.
type source struct {
	parameters []parameter
	count      int
	statement  func(index int) *term
	// text gives a statement's source.
	text func(index int) string
}

// discards reports whether an assignment only marks names as unused: _ = ctx.
func (t *term) discards() bool {
	targets := t.target.parts
	if t.target.kind != record {
		targets = []*term{t.target}
	}
	isRead := func(part *term) bool {
		return part.kind != name && part.kind != member && (part.kind != record || slices.ContainsFunc(part.parts, func(p *term) bool { return p.kind != name && p.kind != member }))
	}
	return !slices.ContainsFunc(targets, func(target *term) bool { return target.text != "_" }) && !slices.ContainsFunc(t.parts, isRead)
}
