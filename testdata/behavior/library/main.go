// Command library is an honest API of authors, books and loans. LIBRARY_KEY, if set, is its API key.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"net/http"
	"os"
	"sync"
)

type row map[string]any

func main() {
	port := flag.String("port", "8125", "the loopback port to listen on")
	flag.Parse()
	mux := http.NewServeMux()
	for _, t := range newTables() {
		t.route(mux)
	}
	routeSettings(mux)
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) { answer(w, row{"status": "ok"}) })
	key := os.Getenv("LIBRARY_KEY")
	var lock sync.Mutex
	log.Fatal(http.ListenAndServe("127.0.0.1:"+*port, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if key != "" && r.URL.Path != "/health" && r.Header.Get("X-API-Key") != key {
			refuse(w, http.StatusForbidden, "a valid API key is needed")
			return
		}
		lock.Lock()
		defer lock.Unlock()
		mux.ServeHTTP(w, r)
	})))
}

func routeSettings(mux *http.ServeMux) {
	settings := row{"libraryName": "Town library", "maxLoanDays": 21, "remindersEnabled": true}
	form := form{
		required: []string{"libraryName", "maxLoanDays", "remindersEnabled"},
		columns:  map[string]rule{"libraryName": text(1, 80), "maxLoanDays": integer(1, 90), "remindersEnabled": boolean},
	}
	mux.HandleFunc("GET /settings", func(w http.ResponseWriter, _ *http.Request) { answer(w, settings) })
	mux.HandleFunc("PUT /settings", func(w http.ResponseWriter, r *http.Request) {
		if sent, ok := form.read(w, r); ok {
			settings = sent
			answer(w, settings)
		}
	})
}

func answer(w http.ResponseWriter, body any) { send(w, http.StatusOK, "application/json", body) }

func refuse(w http.ResponseWriter, status int, detail string) {
	send(w, status, "application/problem+json", row{"title": http.StatusText(status), "status": status, "detail": detail})
}

func send(w http.ResponseWriter, status int, mediaType string, body any) {
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(status)
	if err := json.NewEncoder(w).Encode(body); err != nil {
		log.Print(err)
	}
}
