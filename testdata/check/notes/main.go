// Command notes keeps short notes in memory.
package main

import (
	"cmp"
	"log"
	"net/http"
	"os"
)

func main() {
	log.Fatal(http.ListenAndServe("127.0.0.1:"+cmp.Or(os.Getenv("PORT"), "8080"), newHandler()))
}
