package evaluate

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// Gap stands in a spelling for a part that is known only at run time.
const Gap = "\x00"

// Spelling is one text that an expression may have, with a value for each gap.
type Spelling struct {
	Text   string
	Gaps   []Value
	Unsure bool
}

// Spelt gives the spellings of a text that is known.
func Spelt(known string) []Spelling { return []Spelling{{Text: known}} }

// Unspelt gives the spellings of a value whose text is not known.
func Unspelt(gap ...Value) []Spelling { return []Spelling{{Text: Gap, Gaps: gap}} }

// Spell gives the texts that an expression may have: at least one.
func (p *Program) Spell(e *outline.Expr, env *Frame) []Spelling { return p.SpellAll(p.Eval(e, env)...) }

// SpellAll gives the distinct texts of values.
func (p *Program) SpellAll(values ...Value) (spellings []Spelling) {
	const deepest = 24
	if p.spelling == 0 {
		p.spelled = 0
	}
	if p.spelled++; p.spelling > deepest || p.spelled > maxSteps {
		return Unspelt(Opaque()...)
	}
	p.spelling++
	defer func() { p.spelling-- }()
	for _, v := range values {
		for _, s := range p.spellValue(v) {
			s.Unsure = s.Unsure || v.Unsure
			if !slices.ContainsFunc(spellings, func(other Spelling) bool { return other.Text == s.Text }) {
				spellings = append(spellings, s)
			}
		}
	}
	return spellings
}

func (p *Program) spellValue(v Value) []Spelling {
	switch v.Kind {
	case outline.Textual:
		return Spelt(strings.ReplaceAll(v.Text, Gap, ""))
	case outline.Numeric:
		if strings.Trim(v.Text, "0123456789") == "" && v.Text != "0" && !v.Unsure { // Zero is an id that is yet to be set.
			return Spelt(v.Text)
		}
	case outline.Joined:
		whole := Spelt("")
		for _, part := range v.Items {
			whole = concatenate(whole, p.Spell(part, v.Env))
		}
		return whole
	case outline.Invoke:
		if spellings := p.spellCall(v); spellings != nil {
			return spellings
		}
	case outline.Library, outline.Selector:
		name := v.Name()
		switch {
		case text.OneOf(name, "baseURI", "origin") && v.Kind == outline.Library:
			return Spelt("")
		case v.Kind == outline.Library && outline.VerbOf(strings.TrimPrefix(name, "Method")) != "":
			return Spelt(outline.VerbOf(strings.TrimPrefix(name, "Method")))
		case text.OneOf(name, "href", "value") && v.Origin != nil && (v.Origin.Made() == "URL" || v.Origin.Kind == outline.Textual):
			return p.spellValue(*v.Origin)
		}
	}
	return Unspelt(v)
}

func concatenate(left, right []Spelling) (all []Spelling) {
	if len(left)*len(right) > MaxAlternatives {
		right = Unspelt(Opaque()...)
	}
	for _, a := range left {
		for _, b := range right {
			if b.Text == "" && len(right) == 1 && len(a.Text) > 1 && strings.HasSuffix(a.Text, "/") {
				b = Unspelt(Opaque()...)[0] // An id that starts out empty.
			}
			all = append(all, Spelling{a.Text + b.Text, slices.Concat(a.Gaps, b.Gaps), a.Unsure || b.Unsure})
		}
	}
	return all
}

// JoinURL puts paths below a base, unless they have a host of their own.
func JoinURL(bases, paths []Spelling) (all []Spelling) {
	for _, base := range bases {
		base.Text = strings.TrimRight(base.Text, "/")
		for _, rest := range paths {
			if base.Text != "" && !strings.Contains(rest.Text, "://") {
				separator := "/"
				if rest.Text == "" || rest.Text[0] == '/' || rest.Text == Gap {
					separator = ""
				}
				rest = Spelling{base.Text + separator + rest.Text, slices.Concat(base.Gaps, rest.Gaps), base.Unsure || rest.Unsure}
			}
			all = append(all, rest)
		}
	}
	return all[:min(len(all), MaxAlternatives)]
}

// spellCall knows the library functions with which URLs are built.
func (p *Program) spellCall(v Value) []Spelling {
	arg := func(position int) []Spelling { return p.Spell(v.Arg(position), v.Env) }
	switch v.Made() {
	case "fmt.Sprintf", "sprintf":
		return p.format(arg(0), v, 1)
	case "URL", "url.URL":
		if v.Arg(1) != nil {
			return resolveURL(arg(1), arg(0))
		}
		return arg(0)
	case "urllib.parse.urljoin":
		return resolveURL(arg(0), arg(1))
	case "url.JoinPath", "path.Join", "path.posix.join":
		whole := arg(0)
		for i := 1; i < len(v.Items); i++ {
			whole = JoinURL(whole, concatenate(Spelt("/"), arg(i)))
		}
		return whole
	case "String", "str", "string", "encodeURI", "Request", "url.Parse", "strings.TrimSuffix", "strings.TrimRight", "strings.TrimPrefix",
		"strings.TrimLeft", "strings.ToUpper", "strings.Replace", "strings.ReplaceAll":
		return arg(0)
	case "os.getenv", "os.environ.get", "flag.String", "cmp.Or":
		if byDefault := v.Arg(1, "default"); byDefault != nil {
			return p.Spell(byDefault, v.Env)
		}
	case "pydantic.Field":
		return p.Spell(v.Arg(0, "default"), v.Env)
	}
	if v.Origin.Origin == nil {
		return nil
	}
	return p.spellMethod(v, *v.Origin.Origin)
}

func (p *Program) spellMethod(v, receiver Value) []Spelling {
	switch v.Origin.Name() {
	case "toString", "String", "trim", "strip", "rstrip", "lstrip", "removesuffix",
		"to_s", "to_sym", "freeze", "replace", "replaceAll", "toUpperCase", "upper", "as_str", "to_string":
		return p.SpellAll(receiver)
	case "get", "Get", "GetString":
		if byDefault := v.Arg(1, "default"); byDefault != nil && p.readsSetting(v) {
			return p.Spell(byDefault, v.Env)
		}
	case "format":
		return p.format(p.SpellAll(receiver), v, 0)
	case "join":
		if receiver.Kind == outline.Sequence && len(receiver.Items) > 0 && p.Argument(v, 0).Text == "/" {
			whole := p.Spell(receiver.Items[0], receiver.Env)
			for _, item := range receiver.Items[1:] {
				whole = concatenate(concatenate(whole, Spelt("/")), p.Spell(item, receiver.Env))
			}
			return whole
		}
	}
	return nil
}

// OriginPattern matches the scheme and host of a URL, with the host as its group.
var OriginPattern = lazy.Regexp(`^(?:[a-z\x00]+:)?//([^/?]*)`)

// resolveURL follows a browser: a path from the root keeps only the base's host.
func resolveURL(bases, paths []Spelling) []Spelling {
	for i, base := range bases {
		if origin := OriginPattern().FindString(base.Text); origin != "" && strings.HasPrefix(paths[0].Text, "/") {
			bases[i].Text, bases[i].Gaps = origin, base.Gaps[:strings.Count(origin, Gap)]
		}
	}
	return JoinURL(bases, paths)
}

var placeholderPattern = lazy.Regexp(`%[sdvq]|\{\w*\}`)

// format fills the placeholders of a template with a call's arguments from a position on.
func (p *Program) format(templates []Spelling, call Value, position int) []Spelling {
	template, whole, end := templates[0], Spelt(""), 0
	if len(template.Gaps) > 0 {
		return nil
	}
	args := call
	if only := p.Argument(call, position); only.Kind == outline.Sequence {
		args, position = only, 0
	}
	for i, at := range placeholderPattern().FindAllStringIndex(template.Text, -1) {
		arg := args.Arg(position+i, strings.Trim(template.Text[at[0]:at[1]], "{}"))
		whole = concatenate(concatenate(whole, Spelt(template.Text[end:at[0]])), p.Spell(arg, args.Env))
		end = at[1]
	}
	if end == len(template.Text) {
		return whole
	}
	return concatenate(whole, Spelt(template.Text[end:]))
}

// Texts spells an expression, or each item where it is a list.
func (p *Program) Texts(e *outline.Expr, env *Frame) []string {
	if e == nil {
		return []string{""}
	}
	return p.TextsOf(p.Eval(e, env)...)
}

// Text gives the first of an expression's Texts.
func (p *Program) Text(e *outline.Expr) string { return p.Texts(e, nil)[0] }

// TextsOf is Texts for values.
func (p *Program) TextsOf(values ...Value) []string {
	if len(values) == 1 && values[0].Kind == outline.Sequence {
		values = p.either(values[0].Items, values[0].Env, false)
	}
	if len(values) == 0 {
		return []string{""}
	}
	return lists.Map(p.SpellAll(values...), func(s Spelling) string { return s.Text })
}
