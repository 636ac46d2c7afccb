package main

import (
	"encoding/json"
	"errors"
	"net/http"
)

type api struct{ store *store }

func newHandler(s *store) http.Handler {
	a, mux := api{s}, http.NewServeMux()
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusOK) })
	mux.HandleFunc("POST /books", a.createBook)
	mux.HandleFunc("GET /books", func(w http.ResponseWriter, r *http.Request) {
		reply(w, http.StatusOK, s.list(r.URL.Query().Get("author")))
	})
	mux.HandleFunc("GET /books/{id}", a.getBook)
	mux.HandleFunc("DELETE /books/{id}", a.deleteBook)
	mux.HandleFunc("POST /loans", a.createLoan)
	return mux
}

func (a api) createBook(w http.ResponseWriter, r *http.Request) {
	var book Book
	if err := json.NewDecoder(r.Body).Decode(&book); err != nil {
		refuse(w, http.StatusBadRequest, "the body is not JSON")
		return
	}
	if book.Title == "" || book.Author == "" {
		refuse(w, http.StatusBadRequest, "title and author are required")
		return
	}
	book, err := a.store.add(book)
	if err != nil {
		fail(w, err)
		return
	}
	reply(w, http.StatusCreated, book)
}

func (a api) getBook(w http.ResponseWriter, r *http.Request) {
	book, err := a.store.find(r.PathValue("id"))
	if err != nil {
		fail(w, err)
		return
	}
	reply(w, http.StatusOK, book)
}

func (a api) deleteBook(w http.ResponseWriter, r *http.Request) {
	if _, err := a.store.find(r.PathValue("id")); err != nil {
		fail(w, err)
		return
	}
	a.store.remove(r.PathValue("id"))
	w.WriteHeader(http.StatusNoContent)
}

func (a api) createLoan(w http.ResponseWriter, r *http.Request) {
	var loan Loan
	if err := json.NewDecoder(r.Body).Decode(&loan); err != nil || loan.Member == "" || loan.BookID == "" {
		refuse(w, http.StatusBadRequest, "a loan needs a bookId and a member")
		return
	}
	_, err := a.store.find(loan.BookID)
	if err == nil {
		err = a.store.lend(loan)
	}
	if err != nil {
		fail(w, err)
		return
	}
	reply(w, http.StatusCreated, loan)
}

func fail(w http.ResponseWriter, err error) {
	if errors.Is(err, errNotFound) {
		refuse(w, http.StatusNotFound, err.Error())
		return
	}
	refuse(w, http.StatusConflict, err.Error())
}

func refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, map[string]string{"error": message})
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
