package proof

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/syntax"
)

// code is the code base as the experiments see it. It parses a file again only when its sites or tests are asked for.
type code struct {
	*codebase.Codebase
	stemmer
	// product lists the files that are neither tests nor their support.
	product []string
	units   map[string][]*unit
	// named holds the product's units and helpers those of test code, by name.
	named, helpers map[string][]*unit
	// known holds all that the product says, entities the names of its types, and uses the number of units that have a name.
	known    clues
	entities map[string]bool
	uses     map[string]int
	isStub   func(path string, line int) bool
	parsed   map[string]*syntax.File
	sites    map[string][]*site
	words    map[string]clues
}

// site is a knockout.Site with what it shows.
type site struct {
	*knockout.Site
	path string
	// unit is nil for a statement outside any function.
	unit                *unit
	own, effect, around clues
	refuses             bool
}

func readCode(in Input) *code {
	c := &code{
		Codebase: in.Bench.Code, stemmer: stemmer{}, units: map[string][]*unit{}, named: map[string][]*unit{}, helpers: map[string][]*unit{},
		entities: map[string]bool{}, uses: map[string]int{}, parsed: map[string]*syntax.File{}, sites: map[string][]*site{},
		isStub: stubs.Declared(facts.Stubs.All(in.Store)), known: clues{words: map[string]bool{}}, words: map[string]clues{},
	}
	support := stubs.Support(facts.Stubs.All(in.Store))
	for _, file := range in.Store.Files() {
		units := unitFacts.Of(file)
		if units == nil || file.Generator != "" {
			continue
		}
		c.units[file.Path] = *units
		isProduct := !file.IsTest && !support[file.Path]
		if isProduct {
			c.product = append(c.product, file.Path)
		}
		for _, u := range *units {
			if isProduct && !isInTest(facts.Tests.Of(file), u.line) {
				c.addProduct(u)
			} else {
				c.helpers[u.name] = append(c.helpers[u.name], u)
			}
		}
	}
	return c
}

func (c *code) addProduct(u *unit) {
	c.named[u.name] = append(c.named[u.name], u)
	for _, token := range u.tokens {
		if token.Text != u.name {
			c.uses[token.Text]++
		}
		for _, stem := range c.of(token.Text) {
			c.known.words[stem] = true
		}
	}
	if stems := c.of(u.name); u.isClass && len(stems) == 1 && len(u.inner) > 1 && !slices.Contains(namesIn(u.tokens), "Enum") {
		c.entities[stems[0]] = true
	}
}

func (c *code) file(path string) *syntax.File {
	if c.parsed[path] == nil {
		c.parsed[path] = c.Parse(path)
	}
	return c.parsed[path]
}

func (c *code) tokensOn(path string, first, last int) []syntax.Token {
	return syntax.TokensOn(syntax.Tokenize(c.file(path)), first, last)
}

// wordsOf gives all that a file says.
func (c *code) wordsOf(path string) clues {
	if _, isKnown := c.words[path]; !isKnown {
		c.words[path] = c.read(lists.FlatMap(c.units[path], func(u *unit) []syntax.Token { return u.tokens }))
	}
	return c.words[path]
}

// unitAt gives the innermost unit that holds a line.
func (c *code) unitAt(path string, line int) (found *unit) {
	for _, u := range c.units[path] {
		if u.holds(line) {
			found = u
		}
	}
	return found
}

func (c *code) sitesOf(path string) []*site {
	if known, isKnown := c.sites[path]; isKnown {
		return known
	}
	c.sites[path] = nil
	file := c.file(path)
	for _, found := range lang.Named(file.Language).Sites.Sites(file) {
		s := &site{Site: found, path: path, unit: c.unitAt(path, found.Line)}
		if s.unit != nil && !slices.Contains(c.named[s.unit.name], s.unit) { // It lies in a test among the product's code.
			continue
		}
		if passesErrorOn(found) {
			continue
		}
		effect := c.withDeclared(path, found.Effect, false)
		s.own, s.effect, s.around = c.read(c.withDeclared(path, found.Own, found.Kind == knockout.Declared)), c.read(effect), c.read(found.Around)
		s.refuses = knockout.Refuses(found.Effect) || found.Kind == knockout.Declared
		if found.Kind == knockout.Status {
			s.own = c.read(found.Effect, found.Around)
			s.own.numbers = nil
		}
		// A value is held against a set of choices.
		isChoice := func(token syntax.Token) bool { return token.Sort == syntax.Quoted && token.Text != "" }
		s.own.words["#format"] = s.refuses && lists.Count(c.withDeclared(path, found.Own, false), isChoice) > 1
		for _, sign := range signsOf(found) {
			s.own.words[sign] = true
		}
		c.sites[path] = append(c.sites[path], s)
	}
	return c.sites[path]
}

// passesErrorOn tells a branch that hands on whatever error it is given, and so is no rule of its own.
func passesErrorOn(s *knockout.Site) bool {
	return len(s.Own) > 2 && s.Own[0].Text == "err" && s.Own[2].Text == "nil" && !slices.ContainsFunc(s.Effect, func(token syntax.Token) bool {
		return token.Sort == syntax.Quoted && token.Text != "" && !strings.Contains(token.Text, "%w") || knockout.StatusOf(token) > 0 ||
			len(token.Text) > 3 && text.HasAnyPrefix(token.Text, "Err", "err") && !text.OneOf(token.Text, "Error", "Errorf", "errors")
	})
}

// signsOf gives what the shape of a site says, and its words do not.
func signsOf(s *knockout.Site) (signs []string) {
	written := " " + strings.ToLower(strings.Join(lists.Map(s.Own, func(token syntax.Token) string { return token.Text }), " "))
	for sign, holds := range map[string]bool{
		"#branch": s.Kind == knockout.Branch || s.Kind == knockout.Predicate,
		"#value":  s.Kind == knockout.Value,
		"#assignment": s.Kind == knockout.Statement && strings.Contains(written, " = ") ||
			s.Kind == knockout.Branch && slices.ContainsFunc(s.Effect, func(token syntax.Token) bool { return token.Text == "=" }),
		"#order":  strings.Contains(written, " order by") || strings.Contains(written, " order_by") || strings.Contains(written, " orderby"),
		"#format": s.Kind == knockout.Declared && (strings.Contains(written, " email (") || strings.Contains(written, " url (")),
	} {
		if holds {
			signs = append(signs, sign)
		}
	}
	return signs
}

// withDeclared adds what the constants and the errors among some tokens hold, and perhaps the other small types.
func (c *code) withDeclared(path string, tokens []syntax.Token, withTypes bool) []syntax.Token {
	const mostLines = 8
	all := slices.Clone(tokens)
	for i, token := range tokens {
		isRaised := i > 0 && text.OneOf(tokens[i-1].Text, "raise", "throw", "new") || knockout.Refuses(tokens[i:i+1])
		isOwner := i+1 < len(tokens) && tokens[i+1].Text == "["
		for _, u := range nearest(c.named[token.Text], path) {
			isConstant := !u.isFunction && !u.isClass && (u.outer == nil || token.Text == strings.ToUpper(token.Text) || !isOwner && i > 0 &&
				strings.Contains(strings.ToLower(token.Text), "max"))
			if token.Sort == syntax.Word && u.endLine-u.line <= mostLines && (isConstant || u.isClass && (withTypes || isRaised)) {
				all = append(all, u.tokens...)
			}
		}
	}
	return all
}

// nearest keeps the units of a file if there are any. A name that very many units have says nothing.
func nearest(units []*unit, path string) []*unit {
	const most = 6
	if own := lists.Filter(units, func(u *unit) bool { return u.path == path }); own != nil {
		return own
	}
	if len(units) > most {
		return nil
	}
	return units
}
