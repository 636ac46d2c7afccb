// Orders serves the API of specs/001-orders/spec.md.
package main

import (
	"cmp"
	"flag"
	"log"
	"net/http"
	"os"
)

func main() {
	address := flag.String("address", "127.0.0.1:"+cmp.Or(os.Getenv("PORT"), "8123"), "where to listen")
	flag.Parse()
	log.Fatal(http.ListenAndServe(*address, routes(&store{})))
}

func routes(s *store) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /orders", s.createOrder)
	mux.HandleFunc("GET /orders", s.listOrders)
	mux.HandleFunc("GET /orders/{id}", s.getOrder)
	mux.HandleFunc("DELETE /orders/{id}", s.deleteOrder)
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) { answer(w, http.StatusOK, "up") })
	return mux
}
