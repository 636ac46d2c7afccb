package clients

import (
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

func (p reader) pythonRequest(site *outline.Expr, callee evaluate.Value) *request {
	name := callee.Name()
	if callee.Origin == nil || outline.VerbOf(name) == "" && !text.OneOf(name, "request", "stream") {
		return nil
	}
	base := evaluate.Spelt("")
	switch client, typ := *callee.Origin, p.LibraryType(*callee.Origin); {
	case client.Kind == outline.Library && text.OneOf(client.Text, "requests", "httpx"),
		text.OneOf(client.Made(), "requests.Session", "requests.session"):
	case text.OneOf(client.Made(), "httpx.Client", "httpx.AsyncClient"):
		if given := client.Arg(-1, "base_url"); given != nil {
			base = p.Spell(given, client.Env)
		}
	case text.OneOf(typ, "httpx.Client", "httpx.AsyncClient"):
		p.Want(client)
		base = unknownBase(client.Name())
	case typ != "requests.Session":
		return nil
	}
	found, position := &request{methods: outline.VerbsOf(name), body: new(p.argument(site, -1, "json"))}, 0
	if outline.VerbOf(name) == "" {
		found.methods, position = p.methodsOf(p.Eval(site.Arg(0, "method"), nil)...), 1
	}
	found.urls = evaluate.JoinURL(base, p.Spell(site.Arg(position, "url"), nil))
	return found
}

func (p reader) goRequest(site *outline.Expr, callee evaluate.Value) *request {
	if callee.Origin == nil {
		return nil
	}
	name, client := callee.Name(), *callee.Origin
	if (client.Kind != outline.Library || !text.OneOf(client.Text, "http", "http.DefaultClient")) && p.LibraryType(client) != "http.Client" {
		return nil
	}
	switch name {
	case "NewRequest", "NewRequestWithContext":
		const fromEnd = 3
		at := len(site.Items) - fromEnd
		return &request{methods: p.methodsOf(p.Eval(site.Arg(at), nil)...), urls: p.Spell(site.Arg(at+1), nil), body: p.marshalled(site.Last())}
	case "Get", "Head", "Post", "PostForm":
		methods := outline.VerbsOf(strings.TrimSuffix(name, "Form"))
		return &request{methods: methods, urls: p.Spell(site.Arg(0), nil), body: p.marshalled(site.Last())}
	}
	return nil
}

// marshalled finds the value whose JSON a Go reader holds.
func (p reader) marshalled(reader *outline.Expr) *evaluate.Value {
	v := p.Value(reader)
	if !text.OneOf(v.Made(), "bytes.NewReader", "bytes.NewBuffer") {
		return nil
	}
	if v = p.Argument(v, 0); v.Made() != "json.Marshal" {
		return nil
	}
	return new(p.Argument(v, 0))
}
