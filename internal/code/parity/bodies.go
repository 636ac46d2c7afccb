package parity

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/syntax"
)

// served gives the types that a handler declares for what it takes and gives.
func (p *program) served(reg registration) (b bodies) {
	fn := reg.handler
	if fn == nil {
		return b
	}
	if fn.file.language == syntax.Go {
		return bodies{p.decoded(fn), p.encoded(fn)}
	}
	var taken []*expr
	for _, param := range fn.params {
		if p.isBody(param, fn.file.language) {
			taken = append(taken, param.typ)
		}
	}
	for _, c := range fn.casts {
		if c.of.kind == selector && c.of.text == "body" {
			taken = append(taken, c.typ)
		}
	}
	if len(taken) == 1 {
		b.request = p.shapeOfType(taken[0], 0)
	}
	if !p.wrapsReplies {
		b.response = p.shapeOfType(cmp.Or(reg.site.arg(-1, "response_model"), fn.result), 0)
	}
	return b
}

func (p *program) isBody(param *variable, language syntax.Language) bool {
	switch language {
	case syntax.Python:
		return len(param.values) == 0 && p.first(param.typ, nil).kind == declared
	case syntax.Rust:
		return param.typ.name() == "Json"
	}
	mark := marked(param.marks, "RequestBody", "Body")
	return mark != nil && len(mark.items) == 0
}

// decoded gives the one type into which a Go function reads JSON.
func (p *program) decoded(fn *function) *shape {
	return p.onlyShape(fn, func(site *expr) bool {
		return oneOf(site.name(), "ShouldBindJSON", "BindJSON", "ShouldBind", "Bind") || site.name() == "Decode" && site.of.of.name() == "NewDecoder"
	})
}

// encoded gives the one type that a Go handler writes on success.
func (p *program) encoded(fn *function) *shape {
	return p.onlyShape(fn, func(site *expr) bool {
		if status := site.arg(0); site.name() == "JSON" && len(site.items) == 2 {
			return oneOf(status.name(), "StatusOK", "StatusCreated", "StatusAccepted") || status.kind == numeric && strings.HasPrefix(status.text, "2")
		}
		return site.name() == "Encode" && site.of.of.name() == "NewEncoder"
	})
}

func (p *program) onlyShape(fn *function, picks func(site *expr) bool) *shape {
	var found []*expr
	for _, site := range fn.calls {
		if len(site.items) > 0 && picks(site) {
			found = append(found, site.last())
		}
	}
	if len(found) != 1 {
		return nil
	}
	return p.shapeOfType(p.first(found[0], nil).as, 0)
}

// expected gives the type that a client declares for the response to a call.
// The speller is the call that names the path: the same one, or its wrapper's.
func (p *program) expected(site, speller *expr) *shape {
	switch {
	case site.file.generated || site.file.language == syntax.Python:
		return nil
	case speller.typ != nil:
		return p.shapeOfType(speller.typ, 0)
	case site != speller:
		return nil
	case site.file.language == syntax.Go && site.fn != nil:
		if slices.ContainsFunc(site.fn.calls, func(other *expr) bool { return other != site && p.requestAt(other) != nil }) {
			return nil
		}
		return p.decoded(site.fn)
	}
	casts := site.file.casts
	if site.fn != nil {
		casts = site.fn.casts
	}
	for _, c := range casts {
		v := p.first(c.of, nil)
		if v.kind == invoke && v.origin.name() == "json" {
			v = *v.origin
		}
		if v.kind == selector && oneOf(v.text, "json", "data") && v.origin.expr == site {
			return p.shapeOfType(c.typ, 0)
		}
	}
	return nil
}
