package parity

import (
	"cmp"
	"path"
	"slices"

	"github.com/specreferee/referee/internal/syntax"
)

// maxHops bounds chains of base classes and of modules that export each other.
const maxHops = 6

// member evaluates of.name.
func (p *program) member(of value, name string) []value {
	switch of.kind {
	case library:
		if name == "default" {
			return []value{of}
		}
		return []value{{expr: &expr{kind: library, text: of.text + "." + name}, origin: &of}}
	case module:
		return p.moduleMember(of, name)
	case absent:
		return []value{of}
	case record:
		if values, complete := p.entry(of, name); values != nil {
			return values
		} else if complete && p.classOf(of) == nil {
			return []value{{expr: &expr{kind: absent}}}
		}
	}
	for _, c := range p.lineage(p.classOf(of)) {
		if values := p.classMember(c, of, name); values != nil {
			return values
		}
	}
	return []value{{expr: &expr{kind: selector, text: name}, origin: &of}}
}

func (p *program) moduleMember(of value, name string) []value {
	if v := p.exported(of, name, 0); v != nil {
		return p.read(v, nil)
	}
	if inner := path.Join(of.text, name); !of.file.isScript() && p.modules.has(of.file, inner) {
		return []value{{expr: &expr{kind: module, text: inner, file: of.file}}}
	}
	if whole := p.unwrap(of); whole.kind != module {
		return p.member(whole, name)
	}
	if name == "default" {
		return []value{of}
	}
	return []value{{expr: &expr{kind: selector, text: name}, origin: &of}}
}

// entry reads a key of a literal, and says whether all its keys are known.
func (p *program) entry(of value, name string) (values []value, complete bool) {
	complete = true
	for i, item := range slices.Backward(of.items) {
		if item.key == name || item.key == "" && p.isFieldAt(of, i, name) {
			return p.eval(item, of.env), true
		}
		if item.key != spread {
			continue
		}
		inner := p.first(item, of.env)
		if inner.kind == record {
			found, all := p.entry(inner, name)
			if found != nil {
				return found, true
			}
			complete = complete && all
		} else if inner.kind != absent {
			complete = false
			if unbound := inner.unbound(); unbound != nil {
				p.wanted = append(p.wanted, unbound.owner)
			}
		}
	}
	return nil, complete
}

// isFieldAt tells the field that an item of a Go literal without keys fills.
func (p *program) isFieldAt(of value, position int, name string) bool {
	c := p.classOf(of)
	return c != nil && c.members[name] != nil && c.members[name].index == position
}

func (p *program) classOf(v value) *class {
	if v.kind == declared {
		return v.class
	}
	if v.as == nil {
		return nil
	}
	return p.first(v.as, nil).class
}

// lineage lists a class and then its bases.
func (p *program) lineage(c *class) (classes []*class) {
	if c != nil {
		classes = append(classes, c)
	}
	for i := 0; i < len(classes) && i < maxHops; i++ {
		for _, base := range classes[i].bases {
			if base.kind == generic {
				base = base.of
			}
			if found := p.unwrap(p.first(base, nil)).class; found != nil {
				classes = append(classes, found)
			}
		}
	}
	return classes
}

func (c *class) constructor() *function {
	if v := cmp.Or(c.members["constructor"], c.members["__init__"]); v != nil && len(v.values) > 0 {
		return v.values[0].fn
	}
	return nil
}

type memberKey struct {
	class *class
	name  string
}

func (p *program) classMember(c *class, of value, name string) []value {
	key := memberKey{c, name}
	if method := p.methods[key]; method != nil {
		return []value{{expr: &expr{kind: lambda, fn: method}, origin: &of}}
	}
	declaration := cmp.Or(c.members[name], &variable{})
	sources := slices.Concat(declaration.values, p.stored[key])
	if len(sources) == 0 {
		if declaration.typ == nil {
			return nil
		}
		return []value{{expr: &expr{kind: selector, text: name}, origin: &of, as: declaration.typ}}
	}
	var env *frame
	if of.kind == invoke && of.origin.class != nil {
		for _, made := range p.lineage(of.origin.class) {
			if constructor := made.constructor(); constructor != nil {
				env = &frame{fn: constructor, site: of.expr, caller: of.env, this: &of}
				break
			}
		}
	}
	values := typed(p.either(sources, env, true), declaration.typ)
	for i, v := range values {
		if v.kind == lambda {
			values[i].origin = &of
		}
	}
	return values
}

// exported finds a name of a module, or of those that it exports whole.
func (p *program) exported(of value, name string, hops int) *variable {
	for _, file := range p.modules.files[keyOf(of.file, of.text)] {
		if v := cmp.Or(file.globals[exportPrefix+name], file.globals[name]); v != nil && (file.language != syntax.Go || !v.isImport()) {
			return v
		}
		if v := p.inWildcards(file, name, hops); v != nil {
			return v
		}
	}
	return nil
}

func (v *variable) isImport() bool { return len(v.values) > 0 && v.values[0].kind == imported }

func (p *program) inWildcards(file *Facts, name string, hops int) *variable {
	for _, wildcard := range file.wildcards {
		if p.steps++; hops > maxHops || p.steps > maxSteps {
			break
		}
		if from := p.first(wildcard, nil); from.kind == module {
			if v := p.exported(from, name, hops+1); v != nil {
				return v
			}
		}
	}
	return nil
}

// visible finds a name that a file uses and does not declare.
func (p *program) visible(file *Facts, name string) *variable {
	switch {
	case file.language == syntax.Go:
		return p.packaged[packagedName{moduleOf(file), name}]
	case file.language == syntax.Java:
		if found, ok := p.modules.nearest(file, name); ok {
			return p.exported(value{expr: &expr{text: found, file: file}}, name, 0)
		}
	case !file.isScript():
		return p.inWildcards(file, name, 0)
	}
	return nil
}
