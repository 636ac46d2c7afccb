package parity

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// gap stands in a spelling for a part that is known only at run time.
const gap = "\x00"

// spelling is one text that an expression may have, with a value for each gap.
type spelling struct {
	text   string
	gaps   []value
	unsure bool
}

func spelt(text string) []spelling { return []spelling{{text: text}} }

func (p *program) spell(e *expr, env *frame) []spelling { return p.spellAll(p.eval(e, env)) }

func (p *program) spellAll(values []value) (spellings []spelling) {
	const deepest = 24
	if p.spelling == 0 {
		p.spelled = 0
	}
	if p.spelled++; p.spelling > deepest || p.spelled > maxSteps {
		return []spelling{{text: gap, gaps: opaque()}}
	}
	p.spelling++
	defer func() { p.spelling-- }()
	for _, v := range values {
		for _, s := range p.spellValue(v) {
			s.unsure = s.unsure || v.unsure
			if !slices.ContainsFunc(spellings, func(other spelling) bool { return other.text == s.text }) {
				spellings = append(spellings, s)
			}
		}
	}
	return spellings
}

func (p *program) spellValue(v value) []spelling {
	switch v.kind {
	case textual:
		return spelt(strings.ReplaceAll(v.text, gap, ""))
	case joined:
		whole := spelt("")
		for _, part := range v.items {
			whole = concatenate(whole, p.spell(part, v.env))
		}
		return whole
	case invoke:
		if spellings := p.spellCall(v); spellings != nil {
			return spellings
		}
	case library, selector:
		name := v.name()
		switch {
		case oneOf(name, "baseURI", "origin") && v.kind == library:
			return spelt("")
		case v.kind == library && verbOf(strings.TrimPrefix(name, "Method")) != "":
			return spelt(verbOf(strings.TrimPrefix(name, "Method")))
		case oneOf(name, "href", "value") && v.origin != nil && (v.origin.made() == "URL" || v.origin.kind == textual):
			return p.spellValue(*v.origin)
		}
	}
	return []spelling{{text: gap, gaps: []value{v}}}
}

func concatenate(left, right []spelling) (all []spelling) {
	if len(left)*len(right) > maxAlternatives {
		right = []spelling{{text: gap, gaps: opaque()}}
	}
	for _, a := range left {
		for _, b := range right {
			if b.text == "" && len(right) == 1 && len(a.text) > 1 && strings.HasSuffix(a.text, "/") {
				b = spelling{text: gap, gaps: opaque()} // An id that starts out empty.
			}
			all = append(all, spelling{a.text + b.text, slices.Concat(a.gaps, b.gaps), a.unsure || b.unsure})
		}
	}
	return all
}

// joinURL puts paths below a base, unless they have a host of their own.
func joinURL(bases, paths []spelling) (all []spelling) {
	for _, base := range bases {
		base.text = strings.TrimRight(base.text, "/")
		for _, rest := range paths {
			if base.text != "" && !strings.Contains(rest.text, "://") {
				separator := "/"
				if rest.text == "" || rest.text[0] == '/' || rest.text == gap {
					separator = ""
				}
				rest = spelling{base.text + separator + rest.text, slices.Concat(base.gaps, rest.gaps), base.unsure || rest.unsure}
			}
			all = append(all, rest)
		}
	}
	return all[:min(len(all), maxAlternatives)]
}

// spellCall knows the library functions with which URLs are built.
func (p *program) spellCall(v value) []spelling {
	arg := func(position int) []spelling { return p.spell(v.arg(position), v.env) }
	switch v.made() {
	case "fmt.Sprintf":
		return p.format(arg(0), v, 1)
	case "URL", "url.URL":
		if v.arg(1) != nil {
			return resolveURL(arg(1), arg(0))
		}
		return arg(0)
	case "urllib.parse.urljoin":
		return resolveURL(arg(0), arg(1))
	case "url.JoinPath", "path.Join", "path.posix.join":
		whole := arg(0)
		for i := 1; i < len(v.items); i++ {
			whole = joinURL(whole, concatenate(spelt("/"), arg(i)))
		}
		return whole
	case "String", "str", "string", "encodeURI", "Request", "url.Parse", "strings.TrimSuffix", "strings.TrimRight", "strings.TrimPrefix",
		"strings.TrimLeft", "strings.ToUpper", "strings.Replace", "strings.ReplaceAll":
		return arg(0)
	case "os.getenv", "os.environ.get", "flag.String", "cmp.Or":
		if byDefault := v.arg(1, "default"); byDefault != nil {
			return p.spell(byDefault, v.env)
		}
	case "pydantic.Field":
		return p.spell(v.arg(0, "default"), v.env)
	}
	if v.origin.origin == nil {
		return nil
	}
	return p.spellMethod(v, *v.origin.origin)
}

func (p *program) spellMethod(v, receiver value) []spelling {
	switch v.origin.name() {
	case "toString", "String", "trim", "strip", "rstrip", "lstrip", "removesuffix", "replace", "replaceAll", "toUpperCase", "upper", "as_str", "to_string":
		return p.spellAll([]value{receiver})
	case "format":
		return p.format(p.spellAll([]value{receiver}), v, 0)
	case "join":
		if receiver.kind == sequence && len(receiver.items) > 0 && p.first(v.arg(0), v.env).text == "/" {
			whole := p.spell(receiver.items[0], receiver.env)
			for _, item := range receiver.items[1:] {
				whole = concatenate(concatenate(whole, spelt("/")), p.spell(item, receiver.env))
			}
			return whole
		}
	}
	return nil
}

var originPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[a-z\x00]+:)?//([^/?]*)`) })

// resolveURL follows a browser: a path from the root keeps only the base's host.
func resolveURL(bases, paths []spelling) []spelling {
	for i, base := range bases {
		if origin := originPattern().FindString(base.text); origin != "" && strings.HasPrefix(paths[0].text, "/") {
			bases[i].text, bases[i].gaps = origin, base.gaps[:strings.Count(origin, gap)]
		}
	}
	return joinURL(bases, paths)
}

var placeholderPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[sdvq]|\{\w*\}`) })

// format fills the placeholders of a template with a call's arguments from a position on.
func (p *program) format(templates []spelling, call value, position int) []spelling {
	template, whole, end := templates[0], spelt(""), 0
	if len(template.gaps) > 0 {
		return nil
	}
	args := call
	if only := p.first(call.arg(position), call.env); only.kind == sequence {
		args, position = only, 0
	}
	for i, at := range placeholderPattern().FindAllStringIndex(template.text, -1) {
		arg := args.arg(position+i, strings.Trim(template.text[at[0]:at[1]], "{}"))
		whole = concatenate(concatenate(whole, spelt(template.text[end:at[0]])), p.spell(cmp.Or(arg, &expr{}), args.env))
		end = at[1]
	}
	if end == len(template.text) {
		return whole
	}
	return concatenate(whole, spelt(template.text[end:]))
}

// texts spells an expression, or each item where it is a list.
func (p *program) texts(e *expr, env *frame) (texts []string) {
	if e == nil {
		return []string{""}
	}
	return p.textsOf(p.eval(e, env)...)
}

func (p *program) textsOf(values ...value) (texts []string) {
	if len(values) == 1 && values[0].kind == sequence {
		values = p.either(values[0].items, values[0].env, false)
	}
	for _, s := range p.spellAll(values) {
		texts = append(texts, s.text)
	}
	if texts == nil {
		return []string{""}
	}
	return texts
}
