openapi: 3.0.3
info: {title: Shelf, version: 1.0.0}
paths:
  /books:
    get:
      operationId: listBooks
      summary: List books
      parameters:
        - {name: author, in: query, schema: {type: string}}
      responses:
        "200":
          description: The books, by title
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Book"}}
    post:
      operationId: createBook
      summary: Create a book
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Book"}
      responses:
        "201": {$ref: "#/components/responses/Book"}
        "400": {description: The title or the author is missing}
        "409": {description: The ISBN is taken}
  /books/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getBook
      summary: Retrieve a book
      responses:
        "200": {$ref: "#/components/responses/Book"}
        "404": {description: There is no such book}
    delete:
      operationId: deleteBook
      summary: Delete a book
      responses:
        "204": {description: It is deleted}
        "404": {description: There is no such book}
  /loans:
    post:
      operationId: createLoan
      summary: Create a loan
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Loan"}
      responses:
        "201":
          description: The loan
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Loan"}
        "400": {description: The book or the member is missing}
        "404": {description: There is no such book}
        "409": {description: The member has too many loans}
components:
  responses:
    Book:
      description: The book
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Book"}
  schemas:
    Book:
      type: object
      required: [title, author]
      properties:
        id: {type: string, readOnly: true}
        title: {type: string, minLength: 1}
        author: {type: string, minLength: 1}
        isbn: {type: string}
    Loan:
      type: object
      required: [bookId, member]
      properties:
        bookId: {type: string}
        member: {type: string, minLength: 1}
