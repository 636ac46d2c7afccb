// Command weights fits the weights by which generation ranks operations, and scores them on repositories that a fit has not seen.
//
//	go run ./internal/dev/weights CORPUS FILE
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

func main() {
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	if len(args) != 2 {
		return errors.New("usage: weights CORPUS FILE")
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
	model, err := fit(examples)
	if err != nil {
		return err
	}
	return os.WriteFile(args[1], []byte(model.String()), 0o644)
}
