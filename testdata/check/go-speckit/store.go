package main

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const maxLoans = 3

var (
	errNotFound  = errors.New("book not found")
	errDuplicate = errors.New("a book with this ISBN already exists")
	errLoanLimit = errors.New("the member has too many loans")
)

// Book is a title on the shelf.
type Book struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Author string `json:"author"`
	ISBN   string `json:"isbn"`
}

// Loan is a book that a member has taken.
type Loan struct {
	BookID string `json:"bookId"`
	Member string `json:"member"`
}

type store struct {
	mutex  sync.Mutex
	lastID int
	books  []Book
	loans  []Loan
}

func newStore() *store { return &store{} }

func (s *store) add(book Book) (Book, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, other := range s.books {
		if other.ISBN == book.ISBN {
			return Book{}, errDuplicate
		}
	}
	s.lastID++
	book.ID = strconv.Itoa(s.lastID)
	s.books = append(s.books, book)
	return book, nil
}

func (s *store) find(id string) (Book, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	at := slices.IndexFunc(s.books, func(book Book) bool { return book.ID == id })
	if at < 0 {
		return Book{}, errNotFound
	}
	return s.books[at], nil
}

func (s *store) list(author string) []Book {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	books := []Book{}
	for _, book := range s.books {
		if author != "" && book.Author != author {
			continue
		}
		books = append(books, book)
	}
	slices.SortFunc(books, func(a, b Book) int { return strings.Compare(a.Title, b.Title) })
	return books
}

func (s *store) remove(id string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.books = slices.DeleteFunc(s.books, func(book Book) bool { return book.ID == id })
}

func (s *store) lend(loan Loan) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	held := 0
	for _, other := range s.loans {
		if other.Member == loan.Member {
			held++
		}
	}
	if held >= maxLoans {
		return errLoanLimit
	}
	s.loans = append(s.loans, loan)
	return nil
}
