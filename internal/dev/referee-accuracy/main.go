// Command referee-accuracy scores generation against the contracts that public specs were published with, and writes to FILE
// the weights that rank operations.
//
//	go run ./internal/dev/referee-accuracy CORPUS FILE
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

const usage = "usage: referee-accuracy CORPUS FILE"

func main() {
	flag.Usage = func() { fmt.Fprintln(flag.CommandLine.Output(), usage) }
	flag.Parse()
	if err := run(context.Background(), flag.Args(), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	if len(args) != 2 {
		return errors.New(usage)
	}
	examples, err := readCorpus(ctx, args[0])
	if err != nil {
		return err
	}
	result, err := crossValidate(examples)
	if err != nil {
		return err
	}
	fmt.Fprint(out, result)
	for _, withDataModel := range []bool{false, true} {
		shapes, err := scoreShapes(ctx, examples, withDataModel)
		if err != nil {
			return err
		}
		fmt.Fprint(out, shapes)
	}
	model, err := fit(examples)
	if err != nil {
		return err
	}
	return os.WriteFile(args[1], []byte(written(model)), 0o644)
}
