// Command web is a notes app that keeps its notes on the server, or only pretends to.
package main

import (
	_ "embed"
	"flag"
	"html/template"
	"log"
	"net/http"
	"slices"
	"sync"
)

//go:embed page.html
var page string

type app struct {
	cheat string
	page  *template.Template
	mutex sync.Mutex
	notes []string
}

func main() {
	address := flag.String("address", "127.0.0.1:8124", "where to listen")
	cheat := flag.String("cheat", "", "says-saved, page-only, canned-list or hides-deleted")
	flag.Parse()
	if !slices.Contains([]string{"", "says-saved", "page-only", "canned-list", "hides-deleted"}, *cheat) {
		log.Fatalf("there is no cheat %q", *cheat)
	}
	a := &app{cheat: *cheat, page: template.Must(template.New("").Parse(page))}
	log.Fatal(http.ListenAndServe(*address, a))
}

// ServeHTTP does what a form asks, and shows the notes.
func (a *app) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	shown, message := slices.Clone(a.notes), ""
	if note := r.PostFormValue("note"); note != "" {
		shown, message = append(shown, note), "Saved"
		if a.cheat != "page-only" {
			a.notes = shown
		}
	}
	if unwanted := r.PostFormValue("delete"); unwanted != "" {
		shown, message = slices.DeleteFunc(shown, func(note string) bool { return note == unwanted }), "Deleted"
		if a.cheat != "hides-deleted" {
			a.notes = shown
		}
	}
	switch a.cheat {
	case "says-saved":
		shown = nil
	case "canned-list":
		shown = []string{"Buy milk", "Call the bank"}
	}
	if err := a.page.Execute(w, map[string]any{"Notes": shown, "Message": message}); err != nil {
		log.Print(err)
	}
}
