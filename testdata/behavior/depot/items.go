package main

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// listing holds the fields of an item that an update may change.
type listing struct {
	Name      string  `json:"name"`
	Category  string  `json:"category"`
	UnitPrice int     `json:"unitPrice"`
	Barcode   *string `json:"barcode,omitempty"`
}

type item struct {
	SKU string `json:"sku"`
	listing
	OnHand    int  `json:"onHand"`
	Reserved  int  `json:"reserved"`
	Available int  `json:"available"`
	Archived  bool `json:"archived,omitempty"`
	history   []adjustment
}

var (
	categories     = []string{"fasteners", "tools", "packaging", "safety"}
	skuPattern     = regexp.MustCompile(`^[A-Za-z0-9-]{3,32}$`)
	barcodePattern = regexp.MustCompile(`^[0-9]{13}$`)
)

func newItem(sku string, l listing, onHand int) *item {
	return &item{SKU: sku, listing: l, OnHand: onHand, Available: onHand, history: []adjustment{}}
}

func seededItems() []*item {
	return []*item{
		newItem("BOLT-M8", listing{"Hex bolt M8", "fasteners", 35, new("2000000000015")}, 5000),
		newItem("TAPE-48", listing{"Parcel tape", "packaging", 240, new("2000000000022")}, 320),
		newItem("DRILL-18V", listing{"Cordless drill", "tools", 8900, nil}, 14),
		newItem("GLOVE-L", listing{"Work gloves", "safety", 650, nil}, 0),
		newItem("SAW-500", listing{"Panel saw", "tools", 1200, nil}, 45),
		newItem("SCREW-4X40", listing{"Wood screw 4x40", "fasteners", 6, nil}, 12000),
	}
}

func (l listing) check() error {
	var barcodeErr error
	if l.Barcode != nil {
		barcodeErr = checkPattern("barcode", *l.Barcode, barcodePattern)
	}
	return cmp.Or(checkLength("name", l.Name, 1, 100), checkChoice("category", l.Category, categories),
		checkRange("unitPrice", l.UnitPrice, 1, 10_000_000), barcodeErr)
}

func (s *server) itemBySKU(sku string, archivedToo bool) *item {
	for _, it := range s.items {
		if strings.EqualFold(it.SKU, sku) && (!it.Archived || archivedToo) {
			return it
		}
	}
	return nil
}

func (s *server) barcodeTaken(barcode *string, except *item) bool {
	return barcode != nil && slices.ContainsFunc(s.items, func(it *item) bool {
		return it != except && !it.Archived && it.Barcode != nil && *it.Barcode == *barcode
	})
}

func (s *server) onItem(next func(*call, *item) reply) handler {
	return func(c *call) reply {
		if it := s.itemBySKU(c.PathValue("sku"), s.variant == "soft-delete" && c.Method == http.MethodGet); it != nil {
			return next(c, it)
		}
		return refuse(http.StatusNotFound, "no item has that SKU")
	}
}

func (s *server) compareItems(field string, a, b *item) int {
	switch {
	case field == "name":
		return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	case field == "unitPrice" && s.fault == "price-sorted-as-text":
		return cmp.Compare(strconv.Itoa(a.UnitPrice), strconv.Itoa(b.UnitPrice))
	case field == "unitPrice":
		return cmp.Compare(a.UnitPrice, b.UnitPrice)
	case field == "available":
		return cmp.Compare(a.Available, b.Available)
	}
	return 0
}

func (s *server) listItems(c *call) reply {
	category, categoryErr := c.choice("category", categories...)
	field, fieldErr := c.choice("sortBy", "name", "unitPrice", "available")
	direction, directionErr := c.choice("direction", "asc", "desc")
	if err := cmp.Or(categoryErr, fieldErr, directionErr); err != nil {
		return invalid(err)
	}
	if s.fault == "category-filter-ignored" {
		category = ""
	}
	search := strings.ToLower(c.URL.Query().Get("search"))
	var found []item
	for _, it := range s.items {
		shown := *it
		if s.fault == "deleted-still-listed" {
			shown.Archived = false
		}
		if !shown.Archived && (category == "" || it.Category == category) && strings.Contains(strings.ToLower(it.Name), search) {
			found = append(found, shown)
		}
	}
	slices.SortStableFunc(found, func(a, b item) int { return s.compareItems(field, &a, &b) })
	if direction == "desc" {
		slices.Reverse(found)
	}
	return page(s, c, found)
}

func (s *server) createItem(c *call) reply {
	var input struct {
		listing
		SKU    string `json:"sku"`
		OnHand int    `json:"onHand"`
	}
	if err := c.read(&input, "sku", "name", "category", "unitPrice"); err != nil {
		return invalid(err)
	}
	if err := cmp.Or(checkPattern("sku", input.SKU, skuPattern), input.check(), checkRange("onHand", input.OnHand, 0, 1_000_000)); err != nil {
		return invalid(err)
	}
	if s.itemBySKU(input.SKU, s.variant == "soft-delete") != nil && s.fault != "duplicate-sku" {
		return s.reject("sku belongs to another item")
	}
	if s.barcodeTaken(input.Barcode, nil) {
		return s.reject("barcode belongs to another item")
	}
	if s.variant == "uppercase-sku" {
		input.SKU = strings.ToUpper(input.SKU)
	}
	it := newItem(input.SKU, input.listing, input.OnHand)
	s.items = append(s.items, it)
	return reply{http.StatusCreated, it}
}

func readItem(_ *call, it *item) reply { return reply{http.StatusOK, it} }

func (s *server) updateItem(c *call, it *item) reply {
	edited := it.listing
	// Decoding writes through a pointer, and would change the stored barcode before it is checked.
	edited.Barcode = nil
	if err := c.read(&edited); err != nil {
		return invalid(err)
	}
	if err := edited.check(); err != nil {
		return invalid(err)
	}
	if s.barcodeTaken(edited.Barcode, it) && s.fault != "barcode-taken-on-update" {
		return s.reject("barcode belongs to another item")
	}
	edited.Barcode = cmp.Or(edited.Barcode, it.Barcode)
	if s.fault == "patch-drops-price" {
		edited.UnitPrice = it.UnitPrice
	}
	it.listing = edited
	return reply{http.StatusOK, it}
}

func (s *server) deleteItem(_ *call, it *item) reply {
	if it.Reserved > 0 {
		return s.reject("the item is on an open order")
	}
	it.Archived = true
	return reply{status: http.StatusNoContent}
}
