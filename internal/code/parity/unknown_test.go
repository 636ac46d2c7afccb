package parity

import (
	"maps"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

const knownServer = "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/authors')\ndef authors() -> list[str]:\n    return []\n"

// Each server has GET /api/books, in a way that no reader knows.
var unknownServers = map[string]string{
	"named.js":     "const Koa = require('koa');\nnew Koa().use(require('./routes'));\n",
	"made.js":      "const app = require('made-up')();\napp.group('/api').get('/books', (q) => []);\n",
	"table.js":     "module.exports = (server) => server.route({method: 'GET', path: '/books', handler: () => []});\n",
	"handed.js":    "export default function (router) { router.get('/books', async (ctx) => []); }\n",
	"listens.js":   "require('./app').build().listen(process.env.PORT);\n",
	"tsoa.ts":      "@Route('api/books')\nexport class Books { @Get() list() { return []; } }\n",
	"decorated.py": "from madeup import App\nweb = App()\n@web.get('/api/books')\ndef books(): return []\n",
	"class.py":     "from shop import web\nclass Books: ...\nweb.add_route('/api/books', Books())\n",
	"main.go":      "package main\nimport \"example.com/web\"\nfunc list() {}\nfunc main() { web.New().Get(\"/books\", list) }\n",
	"Jaxrs.java":   "@Path(\"/api/books\") class Jaxrs { @GET public String list() { return \"\"; } }\n",
	"Main.java":    "class Main { void run() { Javalin.create().get(\"/api/books\", ctx -> ctx.json(1)); } }\n",
	"router.ex":    "scope \"/api\" do\n  resources \"/books\", BookController\nend\n",
	"sinatra.rb":   "get '/api/books' do\n  '[]'\nend\n",
	"slim.php":     "<?php\n$app->get('/api/books', function ($request) { return 1; });\n",
	"Symfony.php":  "<?php\nclass Books { #[Route('/api/books')] public function all() { return 1; } }\n",
	"Azure.cs":     "class Books { [Function(\"books\")] public int Run([HttpTrigger(\"get\")] Request r) => 1; }\n",

	"src/routes/api/books/+server.ts": "export const GET = async () => Response.json([]);\n",
	"serverless.yml":                  "functions: ${file(./functions.yml)}\n",
}

func TestAnUnknownFrameworkIsNeverSaidToLackARoute(t *testing.T) {
	for name, source := range unknownServers {
		for _, beside := range []tree{{}, {"known/main.py": knownServer}, {"known/main.py": knownServer, "web.ts": "fetch('/api/books');\n"}} {
			files := tree{name: source, "openapi.yaml": contractOf("", "get /api/books")}
			maps.Copy(files, beside)
			if got := checkTree(t, files); got.GetStatus() != pb.Status_STATUS_BLOCKED {
				t.Errorf("%s beside %d files: %v", name, len(beside), got)
			}
		}
	}
}

func TestWhatOnlyLooksLikeAServerExcusesNoMissingRoute(t *testing.T) {
	for name, source := range map[string]string{
		"client.ts": "import axios from 'axios';\n" +
			"class Book {}\naxios.create().post('/authors/x'.slice(0, 8), new Book());\n",
		"history.js": "history.listen((at) => show(at));\ncache.get('books', () => load());\n",
		"unmounted.js": expressApp +
			"function add(r) { r.get('/api/books', (q, s) => s.end()); }\nadd(router);\napp.listen(80);\n",
		"other.js": "export default function (router) { router.get('/films', async (ctx) => []); }\n",
		"Api.java": "interface Api { @GET(\"/api/books\") Call<String> list(); }\n",
		"files.go": "package main\nimport \"example.com/web\"\n" +
			"func serve() {}\nfunc main() { web.New().GET(\"/*name\", serve) }\n",
		"src/routes/(all)/healthz/+server.ts": "export const GET = async () => Response.json([]);\n",
		"Sum.scala":                           "object Sum { val total = 1 + 2 }\n",
	} {
		got := checkTree(t, tree{name: source, "main.py": knownServer, "openapi.yaml": contractOf("", "get /api/books")})
		if got.GetStatus() != pb.Status_STATUS_FAIL {
			t.Errorf("%s: %v", name, got)
		}
	}
}
