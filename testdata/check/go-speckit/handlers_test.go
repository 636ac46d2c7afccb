package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func send(h http.Handler, method, path, body string) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	h.ServeHTTP(answer, httptest.NewRequest(method, path, strings.NewReader(body)))
	return answer
}

func addBook(h http.Handler, title, author, isbn string) *httptest.ResponseRecorder {
	return send(h, "POST", "/books", fmt.Sprintf(`{"title":%q,"author":%q,"isbn":%q}`, title, author, isbn))
}

func decode[T any](t *testing.T, answer *httptest.ResponseRecorder) (value T) {
	t.Helper()
	if err := json.Unmarshal(answer.Body.Bytes(), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestCreateBook(t *testing.T) {
	answer := addBook(newHandler(newStore()), "Emma", "Austen", "111")
	if book := decode[Book](t, answer); answer.Code != http.StatusCreated || book.ID == "" || book.Title != "Emma" {
		t.Fatalf("got %d %v", answer.Code, book)
	}
}

func TestCreateBookNeedsItsFields(t *testing.T) {
	for _, row := range []struct{ name, body string }{
		{"no title", `{"author":"Austen","isbn":"1"}`},
		{"no author", `{"title":"Emma","isbn":"1"}`},
		{"no JSON", `{`},
	} {
		t.Run(row.name, func(t *testing.T) {
			if answer := send(newHandler(newStore()), "POST", "/books", row.body); answer.Code != http.StatusBadRequest {
				t.Fatalf("got %d", answer.Code)
			}
		})
	}
}

func TestSecondCopyIsRefused(t *testing.T) {
	h := newHandler(newStore())
	addBook(h, "Emma", "Austen", "111")
	if answer := addBook(h, "Emma again", "Austen", "111"); answer.Code != http.StatusConflict {
		t.Fatalf("got %d", answer.Code)
	}
}

func TestListBooks(t *testing.T) {
	h := newHandler(newStore())
	addBook(h, "Emma", "Austen", "111")
	addBook(h, "Ulysses", "Joyce", "222")
	if books := decode[[]Book](t, send(h, "GET", "/books", "")); len(books) != 2 {
		t.Fatalf("got %v", books)
	}
}

func TestListOfOneWriter(t *testing.T) {
	h := newHandler(newStore())
	addBook(h, "Emma", "Austen", "111")
	addBook(h, "Ulysses", "Joyce", "222")
	if books := decode[[]Book](t, send(h, "GET", "/books?author=Joyce", "")); len(books) != 1 || books[0].Title != "Ulysses" {
		t.Fatalf("got %v", books)
	}
}

func TestListIsAlphabetical(t *testing.T) {
	h := newHandler(newStore())
	addBook(h, "Ulysses", "Joyce", "222")
	addBook(h, "Emma", "Austen", "111")
	if books := decode[[]Book](t, send(h, "GET", "/books", "")); len(books) != 2 || books[0].Title != "Emma" {
		t.Fatalf("got %v", books)
	}
}

func TestGetBook(t *testing.T) {
	h := newHandler(newStore())
	id := decode[Book](t, addBook(h, "Emma", "Austen", "111")).ID
	if book := decode[Book](t, send(h, "GET", "/books/"+id, "")); book.Title != "Emma" {
		t.Fatalf("got %v", book)
	}
}

func TestGetUnknownBook(t *testing.T) {
	if answer := send(newHandler(newStore()), "GET", "/books/9", ""); answer.Code != http.StatusNotFound {
		t.Fatalf("got %d", answer.Code)
	}
}

func TestDeleteBook(t *testing.T) {
	h := newHandler(newStore())
	id := decode[Book](t, addBook(h, "Emma", "Austen", "111")).ID
	if answer := send(h, "DELETE", "/books/"+id, ""); answer.Code != http.StatusNoContent {
		t.Fatalf("got %d", answer.Code)
	}
	if answer := send(h, "GET", "/books/"+id, ""); answer.Code != http.StatusNotFound {
		t.Fatalf("got %d after the deletion", answer.Code)
	}
}

func borrow(t *testing.T, h http.Handler, isbn string) *httptest.ResponseRecorder {
	t.Helper()
	id := decode[Book](t, addBook(h, "Emma", "Austen", isbn)).ID
	return send(h, "POST", "/loans", fmt.Sprintf(`{"bookId":%q,"member":"ada"}`, id))
}

func TestCreateLoan(t *testing.T) {
	answer := borrow(t, newHandler(newStore()), "111")
	if answer.Code != http.StatusCreated || decode[Loan](t, answer).Member != "ada" {
		t.Fatalf("got %d %s", answer.Code, answer.Body)
	}
}

func TestFourthLoanIsRefused(t *testing.T) {
	h := newHandler(newStore())
	for _, isbn := range []string{"1", "2", "3"} {
		borrow(t, h, isbn)
	}
	if answer := borrow(t, h, "4"); answer.Code != http.StatusConflict {
		t.Fatalf("got %d", answer.Code)
	}
}
