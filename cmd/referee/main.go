// Referee gives a deterministic verdict, with evidence, on work built from written specs.
package main

import (
	"os"

	_ "github.com/specreferee/referee/internal/base/heap" // It must act before main does.
	"github.com/specreferee/referee/internal/door/cli"
)

func main() {
	os.Exit(cli.Main())
}
