package ties_test

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/parity"
)

const (
	flask   = "from flask import Flask\napp = Flask(__name__)\n"
	hono    = "import { Hono } from 'hono';\nconst app = new Hono();\n"
	aspnet  = "var app = WebApplication.Create(args);\n"
	ktor    = "import io.ktor.server.routing.*\nfun main() = embeddedServer(Netty) {\n  routing {\n    route(\"/kilns\") {\n"
	spring  = "class Routes {\n  @Bean RouterFunction<ServerResponse> routes() {\n    return "
	kilnAPI = "openapi: 3.0.3\ninfo: {title: Kiln, version: '1'}\npaths:\n  /kilns:\n    get: {responses: {'200': {description: OK}}}\n"
)

// Each source has one route, with BODY in its handler. That is first a stub, and then work.
func TestAHandlerIsJudgedWithOrWithoutAName(t *testing.T) {
	const scriptStub, jvmStub = "{ throw new Error('not implemented'); }", `{ throw new UnsupportedOperationException("not implemented"); }`
	const csharpStub, phpStub = "{ throw new NotImplementedException(); }", "throw new Exception('not implemented');"
	for _, c := range []struct{ name, source, stub, work string }{
		{"app.py", flask + "app.add_url_rule('/kilns', 'k',\n    lambda: BODY)\n", "'not implemented'", "load()"},
		{"app.py", flask + "app.add_url_rule('/kilns', view_func=lambda: BODY)\n", "'not implemented'", "load()"},
		{"app.ts", hono + "app.basePath('/kilns').post((c) => BODY);\n", scriptStub, "c.json(load())"},
		{"app.ts", hono + "app.on('PUT', '/kilns', async (c) => BODY);\n", scriptStub, "c.json(load())"},
		{"app.ts", hono +
			"const one = createRoute({method: 'get', path: '/kilns'});\napp.openapi(one, (c) => BODY);\n", scriptStub, "c.json(load())"},
		{"Program.cs", aspnet + "app.MapGroup(\"api\").MapGet(\"kilns\",\n  (Db db) => BODY);\n", csharpStub, "db.Load()"},
		{"Program.cs", aspnet + "app.MapGet(Paths.Kilns + \"/all\", (Db db) => BODY);\n", csharpStub, "db.Load()"},
		{"Kilns.cs", "public class KilnsController : Controller {\n  [HttpGet(\"kilns\")]\n" +
			"  public object All() BODY\n}\n", csharpStub, "=> db.Load();"},
		{"App.kt", ktor + "      get { BODY }\n    }\n  }\n}\n", "TODO()", "call.respond(load())"},
		{"App.kt", ktor + "      post<Kiln> { kiln -> BODY }\n    }\n  }\n}\n", "TODO()", "call.respond(save(kiln))"},
		{"Kilns.kt", "@RestController\nclass Kilns {\n  @GetMapping(\"/kilns\")\n  fun all(): Any = BODY\n}\n", "TODO()", "store.load()"},
		{"Routes.java", spring + "route().GET(\"/kilns\", request -> BODY).build();\n  }\n}\n", jvmStub, "ok().body(load())"},
		{"Routes.java", spring + "route(GET(\"/kilns\"), request -> BODY);\n  }\n}\n", jvmStub, "ok().body(load())"},
		{"routes/api.php", "<?php\nRoute::get('kilns', function () {\n  BODY\n});\n", phpStub, "return Kiln::all();"},
		{"config/routes.rb", "Shop.routes.draw do\n  get 'kilns', to: ->(env) { BODY }\nend\n", "raise 'not implemented'", "Kiln.call(env)"},
		{"main.rs", "use axum::{routing::get, Router};\nfn app() -> Router {\n" +
			"  Router::new().route(\"/kilns\", get(|| async { BODY }))\n}\n", "todo!()", "load()"},
	} {
		for _, body := range []string{c.stub, c.work} {
			source := strings.Replace(c.source, "BODY", body, 1)
			code, _ := read(t, "specs/001-kiln/spec.md", spec, c.name, source)
			if len(code.Server.Endpoints) != 1 || code.Server.Work(code.Server.Endpoints[0]) == nil {
				t.Errorf("no one route with a handler in\n%s", source)
				continue
			}
			if handler := code.Server.Work(code.Server.Endpoints[0])[0]; !code.WasJudged(handler) || code.IsStub(handler.At) != (body == c.stub) {
				t.Errorf("judged: %t, a stub: %t, in\n%s", code.WasJudged(handler), code.IsStub(handler.At), source)
			}
		}
	}
}

func TestARouteIsSurelyMissingOnlyFromAServerThatWasRead(t *testing.T) {
	const other = "require('made-up')().get('/pots', () => []);\n"
	for source, isMissing := range map[string]bool{
		server + "app.put('/pots', save);\n": true, "require('express')().listen(80);\n": true,
		server + other: false, other: false, "export const total = 1;\n": false,
	} {
		code, feature := read(t, "specs/001-kiln/spec.md", spec, "specs/001-kiln/contracts/openapi.yaml", kilnAPI, "app.js", source)
		if operation := code.SurfaceOf(feature).Operations[0]; operation.IsUnserved() != isMissing {
			t.Errorf("%s: the doubt is %q", source, operation.Doubt)
		}
		if code.Lacks("GET /kilns") && !isMissing {
			t.Errorf("%s is said to lack the route", source)
		}
	}
}

func TestEachRouteOfAResourceLeadsToItsOwnWork(t *testing.T) {
	for want, files := range map[string][]string{
		"GET /kilns: index, GET /kilns/{}: show find": {
			"config/routes.rb", "Shop.routes.draw do\n  resources :kilns, only: %i[index show]\nend\n", "app/controllers/kilns_controller.rb",
			"class KilnsController\n  def index\n    1\n  end\n\n  def show\n    find\n  end\n\n  def find\n    2\n  end\nend\n",
		},
		"GET /kilns: All Load Read": {
			"Kilns.cs", "public class KilnsController(IStore store) : Controller { [HttpGet(\"kilns\")] public int All() => store.Load(); }\n",
			"Store.cs", "interface IStore { int Load(); }\nclass Store : IStore { public int Load() => Read(); int Read() => 1; }\n",
		},
	} {
		code, _ := read(t, append(files, "specs/001-kiln/spec.md", spec)...)
		got := lists.Map(code.Server.Endpoints, func(e *parity.Endpoint) string {
			return e.Route + ": " + strings.Join(lists.Map(code.Server.Work(e), func(callee parity.Callee) string { return callee.Name }), " ")
		})
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}
