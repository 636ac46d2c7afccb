package clients

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// request is what one call of an HTTP client sends.
type request struct {
	urls []evaluate.Spelling
	// methods is empty where they are not known.
	methods []string
	body    *evaluate.Value
	// presumed says that only its looks tell that this is a client's call.
	presumed bool
}

// requestAt reads the request that a call sends, or gives nil if it is no client's.
func (p reader) requestAt(site *outline.Expr) *request {
	if len(site.Items) == 0 || p.Registered[site] || site.Decorates != nil {
		return nil
	}
	callee := p.Peek(site.Of)
	switch {
	case site.File.Language == syntax.Go:
		return p.goRequest(site, callee)
	case site.File.Language == syntax.Python:
		return p.pythonRequest(site, callee)
	case !site.File.IsScript() || callee.Kind == outline.Lambda && !site.File.Generated:
		return nil
	case text.OneOf(callee.Name(), "fetch", "node-fetch", "cross-fetch", "$fetch", "useFetch", "ofetch") && callee.Kind != outline.Lambda:
		return p.fetchRequest(site)
	}
	if found := p.axiosRequest(site, callee); found != nil {
		return found
	}
	return p.sdkRequest(site, callee)
}

// unknownBase is a base URL that is set somewhere else, known by a name.
func unknownBase(name string) []evaluate.Spelling { return evaluate.Unspelt(evaluate.Library(name)) }

func (p reader) methodsOf(values ...evaluate.Value) []string {
	var words []string
	for _, s := range p.SpellAll(values...) {
		p.Want(s.Gaps...)
		words = append(words, s.Text)
	}
	return outline.VerbsOf(words...)
}

// methodIn reads the method of an options object, which is GET unless it says.
func (p reader) methodIn(options evaluate.Value) []string {
	values, complete := []evaluate.Value(nil), options.Kind == outline.Absent
	if options.Kind == outline.Record {
		values, complete = p.Entry(options, "method")
	}
	p.Want(options)
	switch {
	case values != nil && values[0].Kind != outline.Absent:
		return p.methodsOf(values...)
	case complete:
		return []string{"GET"}
	}
	return nil
}

func (p reader) argument(site *outline.Expr, position int, keys ...string) evaluate.Value {
	if arg := site.Arg(position, keys...); arg != nil {
		return p.Value(arg)
	}
	return evaluate.Absent()
}

func (p reader) fetchRequest(site *outline.Expr) *request {
	options := p.argument(site, 1)
	if built := p.argument(site, 0); built.Made() == "Request" && built.Arg(1) != nil {
		options = p.Argument(built, 1)
	}
	found := &request{urls: p.Spell(site.Arg(0), nil), methods: p.methodIn(options)}
	if options.Unsure && len(p.Eval(site.Arg(1), nil)) > 1 {
		found.methods = nil // The options were assigned anew, as where a wrapper gives them a default.
	}
	if body := p.Option(options, "body"); body != nil && body.Made() == "JSON.stringify" {
		found.body = new(p.Argument(*body, 0))
	}
	return found
}

// axiosBase gives the base URL of axios or one of its instances, or nil for anything else.
func (p reader) axiosBase(client evaluate.Value) []evaluate.Spelling {
	switch {
	case client.Made() == "axios.create":
		if base := p.Option(p.Argument(client, 0), "baseURL"); base != nil {
			return p.SpellAll(*base)
		}
	case p.LibraryType(client) == "axios.AxiosInstance":
		p.Want(client)
		return unknownBase(client.Name())
	case client.Kind != outline.Library || client.Text != "axios":
		return nil
	}
	for _, s := range p.DefaultBases {
		if owner := p.Value(s.Target.Of.Of); owner.Expr == client.Expr || owner.Kind == outline.Library && client.Kind == outline.Library {
			return p.Spell(s.Value, nil)
		}
	}
	return evaluate.Spelt("")
}

func (p reader) axiosRequest(site *outline.Expr, callee evaluate.Value) *request {
	base, name := p.axiosBase(callee), "request"
	if base == nil && callee.Origin != nil && callee.Kind != outline.Invoke {
		base, name = p.axiosBase(*callee.Origin), strings.TrimSuffix(callee.Name(), "Form")
	}
	if base == nil || name != "request" && outline.VerbOf(name) == "" {
		return nil
	}
	found, first := &request{}, p.argument(site, 0)
	options, urls := p.argument(site, 1), p.Spell(site.Arg(0), nil)
	switch {
	case first.Kind == outline.Record:
		options, urls = first, p.SpellAll(*cmp.Or(p.Option(first, "url"), &evaluate.Opaque()[0]))
	case text.OneOf(name, "post", "put", "patch"):
		found.body, options = new(options), p.argument(site, 2)
	}
	found.methods = outline.VerbsOf(name)
	if name == "request" {
		found.methods, found.body = p.methodIn(options), p.Option(options, "data")
	}
	if own := p.Option(options, "baseURL"); own != nil {
		base = p.SpellAll(*own)
	}
	found.urls = evaluate.JoinURL(base, urls)
	return found
}

// sdkRequest reads the forms that generated SDKs and other clients have in common:
// a method named for the verb, or an object with a method and a path.
func (p reader) sdkRequest(site *outline.Expr, callee evaluate.Value) *request {
	found := &request{methods: outline.VerbsOf(site.Of.Name()), presumed: true}
	base, path := unknownBase("client"), p.argument(site, 0)
	options := p.Value(site.Last())
	if site.Of.Kind == outline.Named && found.methods != nil {
		return nil
	}
	if url := p.literalOption(options, "url", "path"); url != nil && p.literalOption(options, "handler") == nil {
		if method := p.literalOption(options, "method"); method != nil {
			found.methods = p.methodsOf(*method)
		}
		path, found.body = *url, p.literalOption(options, "body", "data")
	} else if callee.Origin == nil || options.Kind == outline.Lambda || !looksLikeClient(site.Of.Of, *callee.Origin) {
		return nil
	} else if callee.Origin.Made() == "openapi-fetch" {
		if own := p.Option(p.Argument(*callee.Origin, 0), "baseUrl"); own != nil {
			base = p.SpellAll(*own)
		}
		found.body = p.literalOption(options, "body")
	}
	if found.methods == nil {
		return nil
	}
	urls := p.SpellAll(path)
	if !strings.Contains(urls[0].Text, "/") {
		return nil
	}
	found.urls = urls
	if strings.HasPrefix(urls[0].Text, "/") {
		found.urls = evaluate.JoinURL(base, urls)
	}
	return found
}

// literalOption reads a key that an object spells out itself.
func (p reader) literalOption(options evaluate.Value, keys ...string) *evaluate.Value {
	if options.Kind != outline.Record || options.Arg(-1, keys...) == nil {
		return nil
	}
	return new(p.First(options.Arg(-1, keys...), options.Env))
}

func looksLikeClient(written *outline.Expr, client evaluate.Value) bool {
	name := strings.ToLower(written.Name())
	return client.IsOpaque() && (client.Made() == "openapi-fetch" ||
		text.OneOf(name, "api", "apiclient", "http", "httpclient", "$http", "client", "axios", "$axios", "ky"))
}
