package parity

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/syntax"
)

// request is what one call of an HTTP client sends.
type request struct {
	urls []spelling
	// methods is empty where they are not known.
	methods []string
	body    *value
	// presumed says that only its looks tell that this is a client's call.
	presumed bool
}

// requestAt reads the request that a call sends, or gives nil if it is no client's.
func (p *program) requestAt(site *expr) *request {
	if len(site.items) == 0 || p.registered[site] || site.decorates != nil {
		return nil
	}
	wanted := len(p.wanted)
	callee := p.first(site.of, nil)
	p.wanted = p.wanted[:wanted]
	switch {
	case site.file.language == syntax.Go:
		return p.goRequest(site, callee)
	case site.file.language == syntax.Python:
		return p.pythonRequest(site, callee)
	case !site.file.isScript() || callee.kind == lambda && !site.file.generated:
		return nil
	case oneOf(callee.name(), "fetch", "node-fetch", "cross-fetch", "$fetch", "useFetch", "ofetch") && callee.kind != lambda:
		return p.fetchRequest(site)
	}
	if found := p.axiosRequest(site, callee); found != nil {
		return found
	}
	return p.sdkRequest(site, callee)
}

// unknownBase is a base URL that is set somewhere else, known by a name.
func unknownBase(name string) []spelling {
	return []spelling{{text: gap, gaps: []value{{expr: &expr{kind: library, text: name}}}}}
}

func (p *program) methodsOf(values ...value) []string {
	var words []string
	for _, s := range p.spellAll(values) {
		p.want(s.gaps...)
		words = append(words, s.text)
	}
	return verbsOf(words)
}

// methodIn reads the method of an options object, which is GET unless it says.
func (p *program) methodIn(options value) []string {
	values, complete := []value(nil), options.kind == absent
	if options.kind == record {
		values, complete = p.entry(options, "method")
	}
	switch p.want(options); {
	case values != nil && values[0].kind != absent:
		return p.methodsOf(values...)
	case complete:
		return []string{"GET"}
	}
	return nil
}

func (p *program) argument(site *expr, position int, keys ...string) value {
	if arg := site.arg(position, keys...); arg != nil {
		return p.first(arg, nil)
	}
	return value{expr: &expr{kind: absent}}
}

func (p *program) fetchRequest(site *expr) *request {
	options := p.argument(site, 1)
	if built := p.argument(site, 0); built.made() == "Request" && built.arg(1) != nil {
		options = p.first(built.arg(1), built.env)
	}
	found := &request{urls: p.spell(site.arg(0), nil), methods: p.methodIn(options)}
	if body := p.option(options, "body"); body != nil && body.made() == "JSON.stringify" {
		found.body = new(p.first(body.arg(0), body.env))
	}
	return found
}

// axiosBase gives the base URL of axios or one of its instances, or nil for anything else.
func (p *program) axiosBase(client value) []spelling {
	switch {
	case client.made() == "axios.create":
		if base := p.option(p.first(client.arg(0), client.env), "baseURL"); base != nil {
			return p.spellAll([]value{*base})
		}
	case p.libraryType(client) == "axios.AxiosInstance":
		p.want(client)
		return unknownBase(client.name())
	case client.kind != library || client.text != "axios":
		return nil
	}
	for _, s := range p.defaultBases {
		if owner := p.first(s.target.of.of, nil); owner.expr == client.expr || owner.kind == library && client.kind == library {
			return p.spell(s.value, nil)
		}
	}
	return spelt("")
}

func (p *program) axiosRequest(site *expr, callee value) *request {
	base, name := p.axiosBase(callee), "request"
	if base == nil && callee.origin != nil && callee.kind != invoke {
		base, name = p.axiosBase(*callee.origin), strings.TrimSuffix(callee.name(), "Form")
	}
	if base == nil || name != "request" && verbOf(name) == "" {
		return nil
	}
	found, first := &request{}, p.argument(site, 0)
	options, urls := p.argument(site, 1), p.spell(site.arg(0), nil)
	switch {
	case first.kind == record:
		options, urls = first, p.spellAll([]value{*cmp.Or(p.option(first, "url"), &opaque()[0])})
	case oneOf(name, "post", "put", "patch"):
		found.body, options = new(options), p.argument(site, 2)
	}
	if found.methods = []string{verbOf(name)}; name == "request" {
		found.methods, found.body = p.methodIn(options), p.option(options, "data")
	}
	if own := p.option(options, "baseURL"); own != nil {
		base = p.spellAll([]value{*own})
	}
	found.urls = joinURL(base, urls)
	return found
}

// sdkRequest reads the forms that generated SDKs and other clients have in common:
// a method named for the verb, or an object with a method and a path.
func (p *program) sdkRequest(site *expr, callee value) *request {
	found := &request{methods: verbsOf([]string{site.of.name()}), presumed: true}
	base, path := unknownBase("client"), p.argument(site, 0)
	options := p.first(site.last(), nil)
	if site.of.kind == named && found.methods != nil {
		return nil
	}
	if url := p.literalOption(options, "url", "path"); url != nil && p.literalOption(options, "handler") == nil {
		if method := p.literalOption(options, "method"); method != nil {
			found.methods = p.methodsOf(*method)
		}
		path, found.body = *url, p.literalOption(options, "body", "data")
	} else if callee.origin == nil || options.kind == lambda || !looksLikeClient(site.of.of, *callee.origin) {
		return nil
	} else if callee.origin.made() == "openapi-fetch" {
		if own := p.option(p.first(callee.origin.arg(0), callee.origin.env), "baseUrl"); own != nil {
			base = p.spellAll([]value{*own})
		}
		found.body = p.literalOption(options, "body")
	}
	if found.methods == nil {
		return nil
	}
	urls := p.spellAll([]value{path})
	if !strings.Contains(urls[0].text, "/") {
		return nil
	}
	if found.urls = urls; strings.HasPrefix(urls[0].text, "/") {
		found.urls = joinURL(base, urls)
	}
	return found
}

// literalOption reads a key that an object spells out itself.
func (p *program) literalOption(options value, keys ...string) *value {
	if options.kind != record || options.arg(-1, keys...) == nil {
		return nil
	}
	return new(p.first(options.arg(-1, keys...), options.env))
}

func looksLikeClient(written *expr, client value) bool {
	name := strings.ToLower(written.name())
	return client.isOpaque() && (client.made() == "openapi-fetch" || oneOf(name, "api", "apiclient", "http", "httpclient", "$http", "client", "axios", "$axios", "ky"))
}

func (p *program) pythonRequest(site *expr, callee value) *request {
	name := callee.name()
	if callee.origin == nil || verbOf(name) == "" && !oneOf(name, "request", "stream") {
		return nil
	}
	base := spelt("")
	switch client, typ := *callee.origin, p.libraryType(*callee.origin); {
	case client.kind == library && oneOf(client.text, "requests", "httpx"), oneOf(client.made(), "requests.Session", "requests.session"):
	case oneOf(client.made(), "httpx.Client", "httpx.AsyncClient"):
		if given := client.arg(-1, "base_url"); given != nil {
			base = p.spell(given, client.env)
		}
	case oneOf(typ, "httpx.Client", "httpx.AsyncClient"):
		p.want(client)
		base = unknownBase(client.name())
	case typ != "requests.Session":
		return nil
	}
	found, position := &request{methods: []string{verbOf(name)}, body: new(p.argument(site, -1, "json"))}, 0
	if verbOf(name) == "" {
		found.methods, position = p.methodsOf(p.eval(site.arg(0, "method"), nil)...), 1
	}
	found.urls = joinURL(base, p.spell(site.arg(position, "url"), nil))
	return found
}

func (p *program) goRequest(site *expr, callee value) *request {
	if callee.origin == nil {
		return nil
	}
	name, client := callee.name(), *callee.origin
	if (client.kind != library || !oneOf(client.text, "http", "http.DefaultClient")) && p.libraryType(client) != "http.Client" {
		return nil
	}
	switch name {
	case "NewRequest", "NewRequestWithContext":
		const fromEnd = 3
		at := len(site.items) - fromEnd
		return &request{methods: p.methodsOf(p.eval(site.arg(at), nil)...), urls: p.spell(site.arg(at+1), nil), body: p.marshalled(site.last())}
	case "Get", "Head", "Post", "PostForm":
		return &request{methods: []string{verbOf(strings.TrimSuffix(name, "Form"))}, urls: p.spell(site.arg(0), nil), body: p.marshalled(site.last())}
	}
	return nil
}

// marshalled finds the value whose JSON a Go reader holds.
func (p *program) marshalled(reader *expr) *value {
	v := p.first(reader, nil)
	if !oneOf(v.made(), "bytes.NewReader", "bytes.NewBuffer") {
		return nil
	}
	if v = p.first(v.arg(0), v.env); v.made() != "json.Marshal" {
		return nil
	}
	return new(p.first(v.arg(0), v.env))
}
