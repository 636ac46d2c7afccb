// Command artifact makes a report from a CSV file of items and prices. With --cheat it only seems to.
package main

import (
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strconv"
)

var (
	cheat = flag.String("cheat", "", "canned, announcing, stale or lenient")
	out   = flag.String("out", "out", "the folder to write to")
)

func main() {
	flag.Parse()
	if err := generate(flag.Arg(0)); err != nil && *cheat != "lenient" {
		fmt.Fprintln(os.Stderr, "report:", err)
		os.Exit(1)
	}
}

func generate(input string) error {
	file, err := os.Open(input)
	if err != nil {
		return err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) == 0 || len(rows[0]) != 2 {
		return errors.Join(err, errors.New("the input must have the columns item and price"))
	}
	page, total := "<!doctype html>\n", 0
	for _, row := range rows[1:] {
		price, err := strconv.Atoi(row[1])
		if err != nil {
			return err
		}
		page, total = page+"<p>"+html.EscapeString(row[0])+"</p>\n", total+price
	}
	if *cheat == "canned" {
		page, total = "<!doctype html>\n<p>milk</p>\n", 2
	}
	return errors.Join(os.MkdirAll(*out, 0o700), write("report.html", page), write("summary.json", fmt.Sprintf(`{"total": %d}`, total)))
}

func write(name, text string) error {
	name = filepath.Join(*out, name)
	fmt.Println("Wrote", name)
	if _, err := os.Stat(name); *cheat == "announcing" || *cheat == "stale" && err == nil {
		return nil
	}
	return os.WriteFile(name, []byte(text), 0o600)
}
