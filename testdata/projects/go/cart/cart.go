// Package cart adds up prices in cents.
package cart

import (
	"fmt"
	"strconv"
)

const discountFrom = 10_000

// Parse reads prices, which must be positive.
func Parse(words []string) ([]int, error) {
	prices := make([]int, 0, len(words))
	for _, word := range words {
		price, err := strconv.Atoi(word)
		if err != nil || price <= 0 {
			return nil, fmt.Errorf("%q is not a price", word)
		}
		prices = append(prices, price)
	}
	return prices, nil
}

// Total takes a tenth off a large order.
func Total(prices []int) int {
	sum := 0
	for _, price := range prices {
		sum += price
	}
	if sum >= discountFrom {
		return sum - sum/10
	}
	return sum
}
