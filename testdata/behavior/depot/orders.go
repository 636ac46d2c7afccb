package main

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
)

const (
	pending   = "pending"
	picked    = "picked"
	shipped   = "shipped"
	cancelled = "cancelled"

	firstOrderID = 1001
)

type address struct {
	Street   string `json:"street"`
	City     string `json:"city"`
	Postcode string `json:"postcode"`
}

// delivery holds the fields of an order that an update may change.
type delivery struct {
	ShipTo address `json:"shipTo"`
	Note   string  `json:"note"`
}

type line struct {
	SKU       string `json:"sku"`
	Quantity  int    `json:"quantity"`
	UnitPrice int    `json:"unitPrice"`
	item      *item
}

type order struct {
	ID         int    `json:"id"`
	CustomerID int    `json:"customerId"`
	Status     string `json:"status"`
	Lines      []line `json:"lines"`
	Total      int    `json:"total"`
	delivery
}

func (d delivery) check() error {
	return cmp.Or(checkLength("shipTo.street", d.ShipTo.Street, 1, 100), checkLength("shipTo.city", d.ShipTo.City, 1, 100),
		checkLength("shipTo.postcode", d.ShipTo.Postcode, 1, 12), checkLength("note", d.Note, 0, 500))
}

func (o *order) visibleTo(a *account) bool { return a.Role == manager || o.CustomerID == a.ID }

func (s *server) onOrder(next func(*call, *order) reply) handler {
	return func(c *call) reply {
		at := slices.IndexFunc(s.orders, func(o *order) bool { return strconv.Itoa(o.ID) == c.PathValue("id") })
		leaks := s.fault == "changes-others" && c.Method == http.MethodPatch
		switch {
		case at >= 0 && (s.orders[at].visibleTo(c.account) || leaks):
			return next(c, s.orders[at])
		case at >= 0 && s.variant != "not-found":
			return refuse(http.StatusForbidden, "the order belongs to another customer")
		}
		return refuse(http.StatusNotFound, "no order has that id")
	}
}

func (s *server) listOrders(c *call) reply {
	status, err := c.choice("status", pending, picked, shipped, cancelled)
	if err != nil {
		return invalid(err)
	}
	if s.fault == "status-filter-ignored" {
		status = ""
	}
	found := slices.DeleteFunc(slices.Clone(s.orders), func(o *order) bool {
		return !o.visibleTo(c.account) || status != "" && o.Status != status
	})
	slices.Reverse(found)
	return page(s, c, found)
}

// price checks the lines, fills each from the catalog and gives their total.
func (s *server) price(lines []line) (int, error) {
	total, least := 0, 1
	if s.fault == "zero-quantity-accepted" {
		least = 0
	}
	for i, l := range lines {
		if err := checkRange(fmt.Sprintf("lines[%d].quantity", i), l.Quantity, least, 500); err != nil {
			return 0, err
		}
		it := s.itemBySKU(l.SKU, false)
		if it == nil {
			return 0, fmt.Errorf("lines[%d].sku is not in the catalog", i)
		}
		lines[i] = line{SKU: it.SKU, Quantity: l.Quantity, UnitPrice: it.UnitPrice, item: it}
		if s.fault == "total-ignores-quantity" {
			total += it.UnitPrice
		} else {
			total += it.UnitPrice * l.Quantity
		}
	}
	return total, nil
}

func (s *server) placeOrder(c *call) reply {
	var input struct {
		delivery
		Lines []line `json:"lines"`
	}
	if err := c.read(&input, "lines", "shipTo"); err != nil {
		return invalid(err)
	}
	total, linesErr := s.price(input.Lines)
	if err := cmp.Or(checkRange("the number of lines", len(input.Lines), 1, 20), linesErr, input.check()); err != nil {
		return invalid(err)
	}
	if err := s.reserve(input.Lines); err != nil {
		return s.reject(err.Error())
	}
	o := &order{
		ID: firstOrderID + len(s.orders), CustomerID: c.account.ID, Status: pending, Lines: input.Lines, Total: total, delivery: input.delivery,
	}
	s.orders = append(s.orders, o)
	return reply{http.StatusCreated, o}
}

func readOrder(_ *call, o *order) reply { return reply{http.StatusOK, o} }

func (s *server) updateOrder(c *call, o *order) reply {
	edited := o.delivery
	if err := c.read(&edited); err != nil {
		return invalid(err)
	}
	if err := edited.check(); err != nil {
		return invalid(err)
	}
	if o.Status != pending {
		return s.reject("a " + o.Status + " order cannot be changed")
	}
	o.delivery = edited
	return reply{http.StatusOK, o}
}

func (s *server) pick(_ *call, o *order) reply {
	if o.Status != pending {
		return s.reject("a " + o.Status + " order cannot be picked")
	}
	o.Status = picked
	return reply{http.StatusOK, o}
}

func (s *server) ship(_ *call, o *order) reply {
	if allowed := o.Status == picked || o.Status == pending && s.fault == "ships-unpicked"; !allowed {
		return s.reject("a " + o.Status + " order cannot be shipped")
	}
	release(o.Lines)
	if s.fault != "ship-keeps-stock" {
		for _, l := range o.Lines {
			l.item.move(-l.Quantity, 0)
		}
	}
	o.Status = shipped
	return reply{http.StatusOK, o}
}

func (s *server) cancel(_ *call, o *order) reply {
	if allowed := o.Status == pending || o.Status == picked && s.fault != "picked-cancel-refused"; !allowed {
		return s.reject("a " + o.Status + " order cannot be cancelled")
	}
	if s.fault != "cancel-keeps-reservation" {
		release(o.Lines)
	}
	o.Status = cancelled
	return reply{http.StatusOK, o}
}
