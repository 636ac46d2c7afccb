// Referee gives a deterministic verdict, with evidence, on work built from written specs.
package main

import (
	"os"

	"github.com/specreferee/referee/internal/cli"
	_ "github.com/specreferee/referee/internal/heap" // It must act before main does.
)

func main() {
	os.Exit(cli.Main())
}
