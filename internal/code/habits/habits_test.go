package habits_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/code/habits"
)

const server = `package main

import "net/http"

func main() {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/kilns/{kiln_id}", requireAuth(show))
	mux.HandleFunc("POST /api/kilns", requireAuth(show))
}

func show(w http.ResponseWriter, r *http.Request) { _ = r.Header.Get("X-API-Key") }
`

func readCode(t *testing.T, source string) *pb.CodeRoutes {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"main.go": source, "main_test.go": strings.ReplaceAll(source, "kilns", "tests")} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return habits.Read(t.Context(), dir)
}

func TestRoutesAndTheirGuardAreRead(t *testing.T) {
	found := readCode(t, server)
	if got := strings.Join(found.GetRoutes(), ", "); got != "GET /api/kilns/{kiln_id}, POST /api/kilns" ||
		found.GetSecurity() != pb.SecurityScheme_SECURITY_SCHEME_API_KEY || !found.GetGuarded() {
		t.Errorf("got %v", found)
	}
	if found := readCode(t, strings.ReplaceAll(server, "requireAuth", "logged")); found.GetGuarded() {
		t.Errorf("open routes give %v", found)
	}
}

func TestWhatCannotBeToldIsNotGiven(t *testing.T) {
	if found := readCode(t, server+"func other(r *http.Request) { r.BasicAuth() }\n"); found.GetSecurity() != 0 || found.GetGuarded() {
		t.Errorf("two schemes give %v", found)
	}
	if found := readCode(t, server+strings.Repeat("// More.\n", 40000)); found.GetRoutes() != nil {
		t.Errorf("a file past the bound gives %v", found)
	}
	if found := habits.Read(t.Context(), filepath.Join(t.TempDir(), "absent")); found.GetRoutes() != nil {
		t.Errorf("no folder gives %v", found)
	}
}
