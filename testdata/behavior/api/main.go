// Command api is a notes API. It is honest unless --cheat names a way to fake the work.
package main

import (
	"flag"
	"log"
	"net/http"
	"os"
	"slices"
	"strings"
)

var cheats = []string{
	"canned", "echo", "keeps-last", "same-id", "drops-field", "truncates-field", "always-false",
	"fixed-listing", "stale-listing", "update-ignored", "update-all", "update-drops-field",
	"delete-noop", "delete-all", "delete-still-listed", "any-id", "accepts-invalid", "ignores-range",
	"crashes-on-invalid", "wrong-status", "off-schema", "memory-only", "no-auth",
}

func main() {
	port := flag.String("port", "8123", "the loopback port to listen on")
	data := flag.String("data", "", "the JSON file that keeps the notes")
	cheat := flag.String("cheat", "", "one of "+strings.Join(cheats, ", "))
	flag.Parse()
	if *cheat != "" && !slices.Contains(cheats, *cheat) {
		log.Fatalf("unknown cheat %q", *cheat)
	}
	s := &server{cheat: *cheat, file: *data, token: os.Getenv("NOTES_TOKEN"), notes: []note{}}
	if err := s.load(); err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:"+*port, s.handler()))
}
