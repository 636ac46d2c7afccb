package main

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
)

type table struct {
	form
	path, unique string
	// summary names the columns that the listing shows. Nil means all.
	summary []string
	// child holds the rows that refer to this table's, by childKey.
	child    *table
	childKey string
	rows     []row
	lastID   int
}

func (t *table) route(mux *http.ServeMux) {
	mux.HandleFunc("GET "+t.path, t.list)
	mux.HandleFunc("POST "+t.path, t.create)
	mux.HandleFunc("GET "+t.path+"/{id}", t.atRow(func(w http.ResponseWriter, _ *http.Request, at int) { answer(w, t.rows[at]) }))
	mux.HandleFunc("PUT "+t.path+"/{id}", t.atRow(t.replace))
	mux.HandleFunc("DELETE "+t.path+"/{id}", t.atRow(t.remove))
}

func (t *table) index(column string, value any) int {
	return slices.IndexFunc(t.rows, func(r row) bool { return r[column] == value })
}

func (t *table) holds(id any) bool { return t.index("id", id) >= 0 }

func (t *table) insert(r row) row {
	t.lastID++
	r["id"] = float64(t.lastID)
	t.rows = append(t.rows, r)
	return r
}

func (t *table) atRow(next func(http.ResponseWriter, *http.Request, int)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, err := strconv.Atoi(r.PathValue("id"))
		at := t.index("id", float64(id))
		if err != nil || at < 0 {
			refuse(w, http.StatusNotFound, "nothing has that id")
			return
		}
		next(w, r, at)
	}
}

func queryNumber(r *http.Request, name string, fallback, most int) (int, bool) {
	if !r.URL.Query().Has(name) {
		return fallback, true
	}
	number, err := strconv.Atoi(r.URL.Query().Get(name))
	return number, err == nil && number >= 1 && number <= most
}

func (t *table) list(w http.ResponseWriter, r *http.Request) {
	page, pageOK := queryNumber(r, "page", 1, 1_000_000)
	size, sizeOK := queryNumber(r, "per_page", 5, 10)
	if !pageOK || !sizeOK {
		refuse(w, http.StatusBadRequest, "page or per_page is out of range")
		return
	}
	if page*size < len(t.rows) {
		link := func(number int, relation string) string {
			return fmt.Sprintf("<http://%s%s?page=%d&per_page=%d>; rel=%q", r.Host, t.path, number, size, relation)
		}
		w.Header().Set("Link", link(1, "first")+", "+link(page+1, "next"))
	}
	shown := []row{}
	for _, full := range t.rows[min((page-1)*size, len(t.rows)):min(page*size, len(t.rows))] {
		brief := row{}
		for name, value := range full {
			if t.summary == nil || slices.Contains(t.summary, name) {
				brief[name] = value
			}
		}
		shown = append(shown, brief)
	}
	answer(w, shown)
}

// isUnique answers the request and gives false if a row other than the one at own has the unique value.
func (t *table) isUnique(w http.ResponseWriter, sent row, own int) bool {
	if at := t.index(t.unique, sent[t.unique]); t.unique != "" && at >= 0 && at != own {
		refuse(w, http.StatusConflict, t.unique+" is taken")
		return false
	}
	return true
}

func (t *table) create(w http.ResponseWriter, r *http.Request) {
	if sent, ok := t.read(w, r); ok && t.isUnique(w, sent, -1) {
		w.Header().Set("Location", fmt.Sprintf("%s/%.0f", t.path, t.insert(sent)["id"]))
		w.WriteHeader(http.StatusCreated)
	}
}

func (t *table) replace(w http.ResponseWriter, r *http.Request, at int) {
	if sent, ok := t.read(w, r); ok && t.isUnique(w, sent, at) {
		sent["id"] = t.rows[at]["id"]
		t.rows[at] = sent
		w.WriteHeader(http.StatusNoContent)
	}
}

func (t *table) remove(w http.ResponseWriter, _ *http.Request, at int) {
	if t.child != nil && t.child.index(t.childKey, t.rows[at]["id"]) >= 0 {
		refuse(w, http.StatusConflict, "something in "+t.child.path+" refers to it")
		return
	}
	t.rows = slices.Delete(t.rows, at, at+1)
	w.WriteHeader(http.StatusNoContent)
}
