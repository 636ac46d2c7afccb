// Command tickets serves a help desk.
package main

import (
	"cmp"
	"log"
	"net/http"
	"os"

	"example.com/tickets/internal/desk"
	"example.com/tickets/internal/web"
)

func main() {
	routes := web.Routes(desk.New(desk.Memory{}), os.Getenv("DESK_KEY"))
	log.Fatal(http.ListenAndServe("127.0.0.1:"+cmp.Or(os.Getenv("PORT"), "8080"), routes))
}
