// Command shop prints the total of the prices that it is given.
package main

import (
	"fmt"
	"os"
	"strconv"

	"example.com/shop/cart"
)

func main() {
	fmt.Println(answer(os.Args[1:]))
}

func answer(args []string) string {
	if len(args) == 0 || args[0] == "--help" {
		return "usage: shop CENTS..."
	}
	prices, err := cart.Parse(args)
	if err != nil {
		return err.Error()
	}
	return strconv.Itoa(cart.Total(prices))
}
