package main

import (
	"cmp"
	"fmt"
	"net/http"
)

type adjustment struct {
	ID     int    `json:"id"`
	Delta  int    `json:"delta"`
	Reason string `json:"reason"`
}

// move adds to an item's on-hand and reserved quantities.
func (it *item) move(onHand, reserved int) {
	it.OnHand += onHand
	it.Reserved += reserved
	it.Available = it.OnHand - it.Reserved
}

func listAdjustments(_ *call, it *item) reply { return reply{http.StatusOK, it.history} }

func (s *server) adjust(c *call, it *item) reply {
	var input adjustment
	if err := c.read(&input, "delta", "reason"); err != nil {
		return invalid(err)
	}
	if err := cmp.Or(checkRange("delta", input.Delta, -100_000, 100_000), checkLength("reason", input.Reason, 1, 200)); err != nil {
		return invalid(err)
	}
	if it.Available+input.Delta < 0 && s.fault != "negative-stock" {
		return s.reject(fmt.Sprintf("only %d units are available", it.Available))
	}
	if s.fault != "adjustment-not-applied" {
		it.move(input.Delta, 0)
	}
	input.ID = len(it.history) + 1
	it.history = append(it.history, input)
	return reply{http.StatusCreated, input}
}

// reserve sets stock aside for all the lines or for none.
func (s *server) reserve(lines []line) error {
	for i, l := range lines {
		if l.Quantity > l.item.Available && s.fault != "oversells" {
			if s.fault != "refusal-reserves" {
				release(lines[:i])
			}
			return fmt.Errorf("insufficient stock for %s: %d available", l.SKU, l.item.Available)
		}
		l.item.move(0, l.Quantity)
	}
	return nil
}

func release(lines []line) {
	for _, l := range lines {
		l.item.move(0, -l.Quantity)
	}
}
