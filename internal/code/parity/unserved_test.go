package parity

import (
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

func TestAServerWithoutReadRoutesIsNeitherPassedNorBlamed(t *testing.T) {
	const pass, warn, fail, blocked = pb.Status_STATUS_PASS, pb.Status_STATUS_WARN, pb.Status_STATUS_FAIL, pb.Status_STATUS_BLOCKED
	const healthy = expressApp + "app.get('/health', h);\n"
	for name, c := range map[string]struct {
		files tree
		want  pb.Status
	}{
		"the only router is not mounted": {tree{"app.js": expressApp + "router.get('/books/id/:id', h);\n"}, fail},
		"an application beside a client": {tree{"app.js": expressApp, "web.js": "fetch('/books/id/1');"}, warn},
		"a word that is only named id":   {tree{"app.js": expressApp + "app.get('/books/id/:id', h);\n"}, pass},
		"CodeIgniter": {
			tree{"app.js": healthy, "Routes.php": "<?php\n$routes->get('/books/id/(:num)', 'Books::one');"}, blocked,
		},
		"http4k":             {tree{"app.js": healthy, "R.kt": `val app = routes("/books/id/{id}" bind GET to ::one)`}, blocked},
		"Symfony":            {tree{"app.js": healthy, "config/routes.yaml": "one: {controller: Books}"}, blocked},
		"Bun":                {tree{"app.js": healthy, "bun.ts": "Bun.serve({fetch(req) { return route(req) }})"}, blocked},
		"a client in Kotlin": {tree{"app.js": healthy, "C.kt": `fun one() = client.get("/books/id/{id}")`}, fail},
	} {
		c.files["openapi.yaml"] = contractOf("", "get /books/id/{id}")
		if got := checkTree(t, c.files); got.GetStatus() != c.want {
			t.Errorf("%s: want %v, got %v", name, c.want, got)
		}
	}
}

func TestAFileWhoseNameIsWorkedOutMayBeStatic(t *testing.T) {
	got := checkTree(t, tree{
		"app.js": expressApp + "app.get('/books', h);\n",
		"web.js": "fetch('/books');\nexport const theme = (name) => fetch(`/styles/${name}.json`);",
	})
	if got.GetStatus() != pb.Status_STATUS_WARN {
		t.Errorf("got %v", got)
	}
}

func TestACatchAllAtTheRootServesOnlyAnOperationThatIsOne(t *testing.T) {
	for operation, want := range map[string]pb.Status{"get /{path}": pb.Status_STATUS_PASS, "get /books": pb.Status_STATUS_FAIL} {
		got := checkTree(t, tree{"app.js": expressApp + "app.get('/*', page);\n", "openapi.yaml": contractOf("", operation)})
		if got.GetStatus() != want {
			t.Errorf("%s: want %v, got %v", operation, want, got)
		}
	}
}
