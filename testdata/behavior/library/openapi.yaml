openapi: 3.1.0
info: {title: Library, version: 1.0.0}
servers:
  - url: http://127.0.0.1:8125
security:
  - apiKey: []
paths:
  /health:
    get:
      operationId: health
      security: []
      responses:
        "200":
          description: The server is up.
          content: {application/json: {schema: {type: object, properties: {status: {const: ok}}}}}
  /settings:
    get:
      operationId: getSettings
      responses:
        "200":
          description: The settings.
          content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: replaceSettings
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}
      responses:
        "200":
          description: The settings.
          content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}
        default: {$ref: "#/components/responses/Error"}
  /authors:
    get:
      operationId: listAuthors
      parameters: [{$ref: "#/components/parameters/page"}, {$ref: "#/components/parameters/per_page"}]
      responses:
        "200":
          description: A page of authors.
          headers: {Link: {schema: {type: string}}}
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Author"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createAuthor
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Author"}}}
      responses:
        "201": {$ref: "#/components/responses/Created"}
        default: {$ref: "#/components/responses/Error"}
  /authors/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: getAuthor
      responses:
        "200":
          description: The author.
          content: {application/json: {schema: {$ref: "#/components/schemas/Author"}}}
        "404": {$ref: "#/components/responses/Error"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: replaceAuthor
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Author"}}}
      responses:
        "204": {description: Replaced.}
        "404": {$ref: "#/components/responses/Error"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteAuthor
      responses:
        "204": {description: Deleted.}
        "404": {$ref: "#/components/responses/Error"}
        default: {$ref: "#/components/responses/Error"}
  /books:
    get:
      operationId: listBooks
      parameters: [{$ref: "#/components/parameters/page"}, {$ref: "#/components/parameters/per_page"}]
      responses:
        "200":
          description: A page of books.
          headers: {Link: {schema: {type: string}}}
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/BookSummary"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createBook
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}
      responses:
        "201": {$ref: "#/components/responses/Created"}
        default: {$ref: "#/components/responses/Error"}
  /books/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: getBook
      responses:
        "200":
          description: The book.
          content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}
        "404": {$ref: "#/components/responses/Error"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: replaceBook
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}
      responses:
        "204": {description: Replaced.}
        "404": {$ref: "#/components/responses/Error"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteBook
      responses:
        "204": {description: Deleted.}
        "404": {$ref: "#/components/responses/Error"}
        default: {$ref: "#/components/responses/Error"}
  /loans:
    get:
      operationId: listLoans
      parameters: [{$ref: "#/components/parameters/page"}, {$ref: "#/components/parameters/per_page"}]
      responses:
        "200":
          description: A page of loans.
          headers: {Link: {schema: {type: string}}}
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Loan"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createLoan
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Loan"}}}
      responses:
        "201": {$ref: "#/components/responses/Created"}
        default: {$ref: "#/components/responses/Error"}
  /loans/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: getLoan
      responses:
        "200":
          description: The loan.
          content: {application/json: {schema: {$ref: "#/components/schemas/Loan"}}}
        "404": {$ref: "#/components/responses/Error"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: replaceLoan
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Loan"}}}
      responses:
        "204": {description: Replaced.}
        "404": {$ref: "#/components/responses/Error"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteLoan
      responses:
        "204": {description: Deleted.}
        "404": {$ref: "#/components/responses/Error"}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    apiKey: {type: apiKey, in: header, name: X-API-Key}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: integer, format: int64}}
    page: {name: page, in: query, schema: {type: integer, minimum: 1, maximum: 1000000, default: 1}}
    per_page: {name: per_page, in: query, schema: {type: integer, minimum: 1, maximum: 10, default: 5}}
  responses:
    Created:
      description: Created.
      headers: {Location: {required: true, schema: {type: string}}}
    Error:
      description: Why the request was refused.
      content:
        application/problem+json:
          schema:
            type: object
            properties: {title: {type: string}, status: {type: integer}, detail: {type: string}}
  schemas:
    Settings:
      type: object
      required: [libraryName, maxLoanDays, remindersEnabled]
      properties:
        libraryName: {type: string, minLength: 1, maxLength: 80}
        maxLoanDays: {type: integer, minimum: 1, maximum: 90}
        remindersEnabled: {type: boolean}
    Author:
      type: object
      required: [name]
      properties:
        id: {type: integer, format: int64}
        name: {type: string, minLength: 1, maxLength: 80}
        born: {type: string, format: date}
        website: {type: string, format: uri}
    Book:
      type: object
      required: [title, isbn, authorId]
      properties:
        id: {type: integer, format: int64}
        title: {type: string, minLength: 1, maxLength: 200}
        isbn: {type: string, pattern: '^97[89]-\d{10}$', description: No two books share one.}
        authorId: {type: integer, format: int64}
        pages: {type: integer, minimum: 1, maximum: 5000}
        price: {type: number, minimum: 0}
        inPrint: {type: boolean}
    BookSummary:
      type: object
      required: [id, title]
      properties: {id: {type: integer, format: int64}, title: {type: string}}
    Loan:
      type: object
      required: [bookId, borrowerEmail, startDate, endDate]
      properties:
        id: {type: integer, format: int64}
        bookId: {type: integer, format: int64}
        borrowerEmail: {type: string, format: email}
        startDate: {type: string, format: date}
        endDate: {type: string, format: date, description: Must be after startDate.}
