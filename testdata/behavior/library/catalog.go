package main

import "fmt"

// newTables gives the library's tables, with enough rows to fill several pages.
func newTables() []*table {
	authors := &table{path: "/authors", form: form{
		required: []string{"name"},
		columns:  map[string]rule{"id": anyID, "name": text(1, 80), "born": date, "website": uri},
	}}
	books := &table{path: "/books", unique: "isbn", summary: []string{"id", "title"}, form: form{
		required: []string{"title", "isbn", "authorId"},
		columns: map[string]rule{
			"id": anyID, "title": text(1, 200), "isbn": isbn, "authorId": authors.holds,
			"pages": integer(1, 5000), "price": price, "inPrint": boolean,
		},
	}}
	loans := &table{path: "/loans", form: form{
		required: []string{"bookId", "borrowerEmail", "startDate", "endDate"},
		columns:  map[string]rule{"id": anyID, "bookId": books.holds, "borrowerEmail": email, "startDate": date, "endDate": date},
		ordered:  []string{"startDate", "endDate"},
	}}
	authors.child, authors.childKey = books, "authorId"
	books.child, books.childKey = loans, "bookId"
	authors.lastID, books.lastID = 100, 5000
	for i := range 12 {
		author := authors.insert(row{"name": fmt.Sprint("Author ", i+1)})
		books.insert(row{"title": fmt.Sprint("Volume ", i+1), "isbn": fmt.Sprintf("978-%010d", 4815162300+i), "authorId": author["id"]})
	}
	return []*table{authors, books, loans}
}
