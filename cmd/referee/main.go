// Referee gives a deterministic verdict, with evidence, on work built from written specs.
package main

import (
	"os"

	"github.com/specreferee/referee/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
