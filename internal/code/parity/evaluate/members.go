package evaluate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// MaxHops bounds chains of wrappers and of modules that export each other.
const MaxHops = 6

// mostBases bounds a class's lineage, mixins included.
const mostBases = 32

// member evaluates of.name.
func (p *Program) member(of Value, name string) []Value {
	switch of.Kind {
	case outline.Library:
		if name == "default" {
			return []Value{of}
		}
		return []Value{{Expr: &outline.Expr{Kind: outline.Library, Text: of.Text + "." + name}, Origin: &of}}
	case outline.Module:
		return p.moduleMember(of, name)
	case outline.Absent:
		return []Value{of}
	case outline.Record:
		if values, complete := p.Entry(of, name); values != nil {
			return values
		} else if complete && p.ClassOf(of) == nil {
			return []Value{Absent()}
		}
	}
	for _, c := range p.Lineage(p.ClassOf(of)) {
		if values := p.classMember(c, of, name); values != nil {
			return values
		}
	}
	return selected(of, name)
}

func (p *Program) moduleMember(of Value, name string) []Value {
	if v := p.exported(of, name, 0); v != nil {
		return p.read(v, nil)
	}
	if inner := path.Join(of.Text, name); !of.File.IsScript() && p.modules.Has(of.File, inner) {
		return []Value{module(of.File, inner)}
	}
	if whole := p.Unwrap(of); whole.Kind != outline.Module {
		return p.member(whole, name)
	}
	if name == "default" {
		return []Value{of}
	}
	return selected(of, name)
}

// Entry reads a key of a literal, and says whether all its keys are known.
func (p *Program) Entry(of Value, name string) (values []Value, complete bool) {
	complete = true
	for i, item := range slices.Backward(of.Items) {
		if item.Key == name || item.Key == "" && p.isFieldAt(of, i, name) {
			return p.Eval(item, of.Env), true
		}
		if item.Key != outline.Spread {
			continue
		}
		inner := p.First(item, of.Env)
		if inner.Kind == outline.Record {
			found, all := p.Entry(inner, name)
			if found != nil {
				return found, true
			}
			complete = complete && all
		} else if inner.Kind != outline.Absent {
			complete = false
			p.Want(inner)
		}
	}
	return nil, complete
}

// isFieldAt tells the field that an item of a Go literal without keys fills.
func (p *Program) isFieldAt(of Value, position int, name string) bool {
	c := p.ClassOf(of)
	return c != nil && c.Members[name] != nil && c.Members[name].Index == position
}

// ClassOf gives the class that a value is or has, or nil.
func (p *Program) ClassOf(v Value) *outline.Class {
	if v.Kind == outline.Declared {
		return v.Class
	}
	if v.As == nil {
		return nil
	}
	return p.Value(v.As).Class
}

// Lineage lists a class and then its bases.
func (p *Program) Lineage(c *outline.Class) (classes []*outline.Class) {
	if c != nil {
		classes = append(classes, c)
	}
	for i := 0; i < len(classes) && i < mostBases; i++ {
		for _, base := range classes[i].Bases {
			if base.Kind == outline.Generic {
				base = base.Of
			}
			if found := p.Unwrap(p.Value(base)).Class; found != nil && !slices.Contains(classes, found) {
				classes = append(classes, found)
			}
		}
	}
	return classes
}

// MemberKey names a field or method of a class.
type MemberKey struct {
	Class *outline.Class
	Name  string
}

func (p *Program) classMember(c *outline.Class, of Value, name string) []Value {
	key := MemberKey{c, name}
	if method := p.Methods[key]; method != nil {
		return []Value{{Expr: &outline.Expr{Kind: outline.Lambda, Func: method}, Origin: &of}}
	}
	declaration := cmp.Or(c.Members[name], &outline.Variable{})
	sources := slices.Concat(declaration.Values, p.stored[key])
	if len(sources) == 0 {
		if declaration.Type == nil {
			return nil
		}
		return typed(selected(of, name), declaration.Type)
	}
	var env *Frame
	if of.Kind == outline.Invoke && of.Origin.Class != nil {
		if constructor := cmp.Or(lists.Map(p.Lineage(of.Origin.Class), (*outline.Class).Constructor)...); constructor != nil {
			env = &Frame{fn: constructor, Site: of.Expr, caller: of.Env, this: &of}
		}
	}
	values := typed(p.either(sources, env, true), declaration.Type)
	for i, v := range values {
		if v.Kind == outline.Lambda {
			values[i].Origin = &of
		}
	}
	return values
}

// exported finds a name of a module, or of those that it exports whole.
func (p *Program) exported(of Value, name string, hops int) *outline.Variable {
	for _, file := range p.modules.files[keyOf(of.File, of.Text)] {
		if v := cmp.Or(file.Globals[outline.ExportPrefix+name], file.Globals[name]); v != nil && (file.Language != syntax.Go || !v.IsImport()) {
			return v
		}
		if v := p.inWildcards(file, name, hops); v != nil {
			return v
		}
	}
	return nil
}

func (p *Program) inWildcards(file *outline.Facts, name string, hops int) *outline.Variable {
	for _, wildcard := range file.Wildcards {
		if p.steps++; hops > MaxHops || p.steps > maxSteps {
			break
		}
		if from := p.Value(wildcard); from.Kind == outline.Module {
			if v := p.exported(from, name, hops+1); v != nil {
				return v
			}
		}
	}
	return nil
}

// visible finds a name that a file uses and does not declare.
func (p *Program) visible(file *outline.Facts, name string) *outline.Variable {
	switch {
	case file.Language == syntax.Go:
		return p.packaged[packagedName{file.Module(), name}]
	case file.Dialect.SharesNames:
		return p.shared(file, name)
	case file.Language == syntax.Java:
		if found, ok := p.modules.Nearest(file, name); ok {
			return p.exported(module(file, found), name, 0)
		}
	case !file.IsScript():
		return p.inWildcards(file, name, 0)
	}
	return nil
}

// readsSetting tells config.get("api.prefix", ...) and store.get("API_PREFIX", ...) from a look-up in data.
func (p *Program) readsSetting(call Value) bool {
	key := p.Argument(call, 0)
	isNamedSo := text.ContainsAny(strings.ToLower(call.Of.Of.Name()), "config", "settings", "env")
	return key.Kind == outline.Textual && (isNamedSo || key.Text == strings.ToUpper(key.Text) && !strings.Contains(key.Text, "/"))
}
