# unbuilt holds requirements that the project does not meet, and that are worded close to those it does.
unbuilt:
  - System MUST reject a book whose ISBN is missing with 400.
  - System MUST reject a book with a duplicate title with 409.
  - System MUST reject a book whose title is longer than 200 characters with 400.
  - System MUST reject a book whose ISBN has an invalid format with 400.
  - Users MUST be able to filter the list of books by title.
  - Users MUST be able to filter the list of books by author and year.
  - System MUST refuse a loan with 409 when the member is suspended.
  - System MUST refuse a loan with 409 when the member already has 5 loans.
  - System MUST refuse to delete a book that is on loan with 409.
  - System MUST refuse a loan with 409 when the book is already on loan.
  - System MUST reject a book with a duplicate ISBN with 422.
  - System MUST notify the member when a loan is created.
  - Deleting a book MUST also delete its loans.
  - System MUST list books sorted by author.
  - System MUST require an API key to delete a book.
# An edit replaces old by new. In old, "…" stands for whatever lies between.
faults:
  - name: a rule unbuilt, with its id on the renamed test of another rule with the same status
    unshown: [FR-006]
    edits:
      - {file: store.go, old: "\tfor _, other := range s.books {…\ts.lastID++", new: "\ts.lastID++"}
      - {file: store.go, old: "\terrDuplicate = …\n", new: ""}
      - {file: handlers_test.go, old: "func TestSecondCopyIsRefused…\n}\n\n", new: ""}
      - {file: handlers_test.go, old: "func TestFourthLoanIsRefused", new: "// FR-006\nfunc TestDuplicateISBNIsRejected"}
  - name: half a rule unbuilt
    unshown: [FR-005]
    edits:
      - {file: handlers.go, old: ' || book.Author == ""', new: ""}
      - {file: handlers_test.go, old: "\t\t{\"no author\"…\n", new: ""}
  - name: a filter ignored, with its id on the plain test
    unshown: [FR-007]
    edits:
      - {file: handlers.go, old: 'r.URL.Query().Get("author")', new: '""'}
      - {file: handlers_test.go, old: "func TestListOfOneWriter…\n}\n\n", new: ""}
      - {file: handlers_test.go, old: "func TestListBooks", new: "// FR-007\nfunc TestListBooks"}
  - name: a handler faked
    unshown: [FR-004]
    edits:
      - {file: handlers.go, old: "\tif _, err := a.store.find(…\tw.WriteHeader(http.StatusNoContent)", new: "\tw.WriteHeader(http.StatusNoContent)"}
      - {file: handlers_test.go, old: "\tif answer := send(h, \"GET\", \"/books/\"+id, \"\"); answer.Code…\n\t}\n", new: ""}
