// Command rooms is the meeting-room API of spec.md. It is honest unless --fault plants a fault.
package main

import (
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

func run() error {
	port := flag.String("port", "8126", "the loopback port to listen on")
	fault := flag.String("fault", "", "the fault to plant")
	variant := flag.String("variant", "", "the honest variant to serve")
	list := flag.String("list", "", "print the faults or the variants, each with a tab and what it does, and stop")
	printDocument := flag.Bool("print-openapi", false, "print the variant's OpenAPI document, and stop")
	flag.Parse()
	if _, known := faults[*fault]; *fault != "" && !known {
		return fmt.Errorf("unknown fault %q", *fault)
	}
	if _, known := variants[*variant]; *variant != "" && !known {
		return fmt.Errorf("unknown variant %q", *variant)
	}
	switch {
	case *list != "":
		return printList(*list)
	case *printDocument:
		return printOpenAPI(*variant)
	}
	return http.ListenAndServe("127.0.0.1:"+*port, newServer(*fault, *variant).handler())
}

func printList(kind string) error {
	entries, known := map[string]map[string]string{"faults": faults, "variants": variants}[kind]
	if !known {
		return fmt.Errorf("--list takes faults or variants, not %q", kind)
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		fmt.Fprintf(os.Stdout, "%s\t%s\n", name, entries[name])
	}
	return nil
}
