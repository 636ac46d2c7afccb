package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"
)

type order struct {
	ID        string `json:"id"`
	RoastName string `json:"roastName"`
	Quantity  int    `json:"quantity"`
	Status    string `json:"status"`
}

type store struct {
	mutex  sync.Mutex
	orders []order
}

func (s *store) add(roastName string, quantity int) (order, error) {
	if roastName == "" || utf8.RuneCountInString(roastName) > 80 {
		return order{}, errors.New("the roast name must have 1 to 80 characters")
	}
	if quantity < 1 || quantity > 20 {
		return order{}, errors.New("the quantity must be between 1 and 20")
	}
	added := order{ID: newUUID(), RoastName: roastName, Quantity: quantity, Status: "pending"}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.orders = append(s.orders, added)
	return added, nil
}

func (s *store) all() []order {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return append([]order{}, s.orders...)
}

func (s *store) find(id string) (order, bool) {
	for _, each := range s.all() {
		if each.ID == id {
			return each, true
		}
	}
	return order{}, false
}

func (s *store) remove(id string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	before := len(s.orders)
	s.orders = slices.DeleteFunc(s.orders, func(each order) bool { return each.ID == id })
	return len(s.orders) < before
}

func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // It never fails.
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
