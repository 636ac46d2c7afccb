package parity

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

type tree = map[string]string

// contractOf writes a contract with operations such as "get /books", after any further lines.
func contractOf(head string, operations ...string) string {
	text := "openapi: 3.2.0\ninfo: {title: Books, version: '1'}\n" + head + "paths:\n"
	last := ""
	for _, operation := range operations {
		method, path, _ := strings.Cut(operation, " ")
		if path != last {
			text, last = text+"  "+path+":\n", path
		}
		text += "    " + method + ": {responses: {'200': {description: OK}}}\n"
	}
	return text
}

const (
	flaskApp   = "import os\nfrom flask import Flask\nfrom flask.views import MethodView\nfrom shop import Crud\napp = Flask(__name__)\n"
	flaskView  = "class Base(MethodView):\n    def get(self): return []\nclass Books(Base):\n    def post(self): return {}\n"
	expressApp = "const express = require('express');\nconst app = express();\nconst router = express.Router();\n"
	goApp      = "package main\nimport (\"net/http\"; \"os\"; \"github.com/gorilla/mux\")\nfunc h(w http.ResponseWriter, r *http.Request) {}\n"
	nestBooks  = "import { Controller, Get } from '@nestjs/common';\n" +
		"@Controller('books')\nexport class Books { @Get() list() { return []; } }\n"
	springAPI = "interface BooksApi { @GetMapping(\"/books\") String list(); }\n"
)

func nestWith(setup string) tree {
	return tree{"books.ts": nestBooks, "main.ts": "import { NestFactory } from '@nestjs/core';\nconst app = NestFactory.create(M);\n" + setup}
}

func springWith(prefix, settings string) tree {
	return tree{
		"src/main/java/BooksApi.java": springAPI, "src/main/resources/application.yml": settings,
		"src/main/java/Books.java": "@RestController @RequestMapping(\"" + prefix + "\") class Books implements BooksApi {}\n",
	}
}

// Each case gives the status for a contract with one operation.
func TestWhatIsNotKnownMatchesNothingInSilence(t *testing.T) {
	const pass, warn, fail, blocked = pb.Status_STATUS_PASS, pb.Status_STATUS_WARN, pb.Status_STATUS_FAIL, pb.Status_STATUS_BLOCKED
	type statuses = map[string]pb.Status
	flask := func(text string) tree { return tree{"app.py": flaskApp + text} }
	express := func(text string) tree { return tree{"app.js": expressApp + text} }
	golang := func(text string) tree { return tree{"main.go": goApp + "func main() {\n" + text + "\n}\n"} }
	const mounted = "router.get('/books', list);\napp.use(process.env.PREFIX, router);\n"
	for name, c := range map[string]struct {
		server tree
		want   statuses
	}{
		"view": {
			flask(flaskView + "view = Books.as_view('b')\napp.add_url_rule('/books', 'b', view)\n"),
			statuses{"get /books": pass, "post /books": pass, "delete /books": fail},
		},
		"library's view": {
			flask("class Books(Crud):\n    def get(self): return []\napp.add_url_rule('/books', view_func=Books.as_view('b'))\n"),
			statuses{"get /books": pass, "delete /books": blocked, "get /films": fail},
		},
		"methods from outside": {
			flask("@app.route('/books', methods=os.environ['M'].split())\ndef books(): return []\n"), statuses{"put /books": blocked},
		},
		"rare method": {
			flask("@app.route('/books', methods=['QUERY'])\ndef books(): return []\n"), statuses{"query /books": pass, "put /books": fail},
		},
		"every method":        {express("app.all('/books', require('shop').any);\n"), statuses{"delete /books": pass, "query /books": pass}},
		"prefix from outside": {express(mounted), statuses{"get /books": pass, "get /v9/books": blocked, "get /v9/films": fail}},
		"waived prefix":       {express(mounted + "// referee:ignore parity.unread set by the host\n"), statuses{"get /v9/books": pass}},
		"word from outside":   {express("app.get(`/api/${process.env.V}/books`, list);\n"), statuses{"get /api/v9/books": blocked}},
		"no method":           {golang(`http.HandleFunc("/books", h)`), statuses{"delete /books": pass}},
		"catch-all":           {golang(`http.HandleFunc("/books/", h)`), statuses{"get /books/{id}": pass, "get /books/{id}/loans": warn}},
		"method in a pattern": {golang(`http.HandleFunc(os.Args[1]+" /books", h)`), statuses{"get /books": blocked}},
		"methods after a name": {
			golang(`mux.NewRouter().HandleFunc("/books", h).Name("b").Methods("GET")`), statuses{"get /books": pass, "put /books": fail},
		},
		"default prefix": {
			nestWith("app.setGlobalPrefix(app.get(Config).get('API_PREFIX', 'api/v1'));"),
			statuses{"get /api/v1/books": pass, "get /api/v9/books": fail},
		},
		"versions": {
			nestWith("app.setGlobalPrefix('api', {exclude: ['health']});\napp.enableVersioning({defaultVersion: '2'});"),
			statuses{"get /api/v2/books": pass, "get /api/v1/books": fail},
		},
		"property":         {springWith("${api.base:/v1}", "api:\n  base: /v2\n"), statuses{"get /v2/books": pass, "get /v1/books": fail}},
		"default property": {springWith("${api.base:/v1}", ""), statuses{"get /v1/books": pass, "get /v2/books": fail}},
		"unset property":   {springWith("${api.base}", ""), statuses{"get /v1/books": blocked}},
		"generated interface": {
			tree{"Books.java": "@RestController class Books implements BooksApi { @Override public ResponseEntity<Book> list() {} }\n"},
			statuses{"get /books": blocked},
		},
		"unread framework": {tree{"app.js": "const Koa = require('koa');\nnew Koa().listen(80);\n"}, statuses{"get /books": blocked}},
		"unread patterns": {
			tree{"urls.py": "from django.urls import path\nfrom ninja import NinjaAPI\nurlpatterns = [path('api/', NinjaAPI().urls)]\n"},
			statuses{"get /api/books": blocked},
		},
	} {
		for operation, want := range c.want {
			files := maps.Clone(c.server)
			files["openapi.yaml"] = contractOf("", operation)
			if got := checkTree(t, files); got.GetStatus() != want {
				t.Errorf("%s, %s: want %v, got %v", name, operation, want, got)
			}
		}
	}
}

func TestACallThatOnlyAnUnknownPrefixCouldServeIsUnread(t *testing.T) {
	got := checkTree(t, tree{
		"app.js": expressApp + "router.get('/books', list);\napp.use(process.env.PREFIX, router);\n", "web.js": "fetch('/v9/books');\n",
	})
	if got.GetStatus() != pb.Status_STATUS_BLOCKED || !strings.Contains(got.GetEvidence(), "GET /v9/books") {
		t.Errorf("got %v", got)
	}
}

func TestWhatAContractHoldsIsAccountedFor(t *testing.T) {
	for text, want := range map[string]pb.Status{
		contractOf("", "get /books") + "  /films: {$ref: 'gone.yaml'}\n":        pb.Status_STATUS_BLOCKED,
		contractOf("", "get /books") + "  /films: [\n":                          pb.Status_STATUS_BLOCKED,
		contractOf("servers: [{url: 'https://api.films.io'}]\n", "get /films"):  pb.Status_STATUS_WARN,
		contractOf("", "get /books") + "    additionalOperations: {COPY: {}}\n": pb.Status_STATUS_FAIL,
	} {
		if got := checkTree(t, tree{"app.js": expressApp + "app.get('/books', list);\n", "openapi.yaml": text}); got.GetStatus() != want {
			t.Errorf("%s: want %v, got %v", text, want, got)
		}
	}
}

func TestNoUnreadableRouteMakesAMissingOnePass(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	unreadable := []string{
		"app.use(process.env.PREFIX, router);\nrouter.delete('/%s', h);\n", "app.route({method: process.env.M, url: '/shop/%s'});\n",
		"app.delete(`/${process.env.V}/%s`, h);\n", "app.use('/%s', load());\n", "app.delete(paths.%s, h);\n",
	}
	for range 40 {
		server := expressApp + "app.get('/shop/books', list);\n"
		for range 1 + random.IntN(3) {
			server += fmt.Sprintf(unreadable[random.IntN(len(unreadable))], []string{"books", "shop", "films"}[random.IntN(3)])
		}
		got := checkTree(t, tree{"app.js": server, "openapi.yaml": contractOf("", "get /shop/books", "delete /shop/books")})
		if status := got.GetStatus(); status != pb.Status_STATUS_FAIL && status != pb.Status_STATUS_BLOCKED {
			t.Errorf("%s: %v", server, got)
		}
	}
}
