package main

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strings"
)

type room struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Building   string `json:"building"`
	Capacity   int    `json:"capacity"`
	HourlyRate int    `json:"hourly_rate_cents"`
}

func seededRooms() []room {
	return []room{
		{newID(), "Maple", "Mill Street", 8, 2400},
		{newID(), "Birch", "Mill Street", 4, 1200},
		{newID(), "Town Hall", "Harbour", 60, 9000},
		{newID(), "Quiet Booth", "Harbour", 2, 600},
		{newID(), "Cedar", "Mill Street", 12, 3000},
		{newID(), "Lighthouse", "Harbour", 8, 2700},
		{newID(), "Attic Studio", "Old Bakery", 20, 4500},
	}
}

func (s *server) roomByID(id string) *room {
	if at := slices.IndexFunc(s.rooms, func(r room) bool { return r.ID == id }); at >= 0 {
		return &s.rooms[at]
	}
	return nil
}

func (s *server) readRoom(c *call) reply {
	if r := s.roomByID(c.PathValue("id")); r != nil {
		return reply{http.StatusOK, r}
	}
	return refuse(http.StatusNotFound, "room not found")
}

func (s *server) listRooms(c *call) reply {
	seats, seatsErr := c.number("min_capacity", 1, 1, math.MaxInt)
	order, orderErr := c.choice("sort", "name", "-name", "capacity", "-capacity")
	if err := cmp.Or(seatsErr, orderErr); err != nil {
		return s.invalid(err)
	}
	building, search := c.URL.Query().Get("building"), strings.ToLower(c.URL.Query().Get("q"))
	switch s.fault {
	case "capacity-filter-ignored":
		seats = 1
	case "search-ignored":
		search = ""
	}
	found := slices.DeleteFunc(slices.Clone(s.rooms), func(r room) bool {
		return r.Capacity < seats || building != "" && r.Building != building || !strings.Contains(strings.ToLower(r.Name), search)
	})
	key, descending := strings.CutPrefix(order, "-")
	switch key {
	case "name":
		slices.SortStableFunc(found, func(a, b room) int { return cmp.Compare(a.Name, b.Name) })
	case "capacity":
		slices.SortStableFunc(found, func(a, b room) int { return cmp.Compare(a.Capacity, b.Capacity) })
	}
	if descending && s.fault != "sort-direction-ignored" {
		slices.Reverse(found)
	}
	return page(s, c, found)
}
