openapi: 3.1.0
info: {title: Notes, version: 1.0.0}
security:
  - bearer: []
paths:
  /notes:
    get:
      operationId: listNotes
      x-fr-id: FR-001
      responses:
        "200":
          description: Every note.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Note"}}
        "401": {$ref: "#/components/responses/Error"}
    post:
      operationId: createNote
      x-fr-id: FR-002
      requestBody: {$ref: "#/components/requestBodies/Note"}
      responses:
        "201": {$ref: "#/components/responses/Note"}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
  /notes/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    get:
      operationId: getNote
      x-fr-id: FR-003
      responses:
        "200": {$ref: "#/components/responses/Note"}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
    put:
      operationId: replaceNote
      x-fr-id: FR-004
      requestBody: {$ref: "#/components/requestBodies/Note"}
      responses:
        "200": {$ref: "#/components/responses/Note"}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteNote
      x-fr-id: FR-005
      responses:
        "204": {description: The note is gone.}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  requestBodies:
    Note:
      required: true
      content:
        application/json:
          schema: {$ref: "#/components/schemas/NewNote"}
  responses:
    Note:
      description: The note.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Note"}
    Error:
      description: Why the request was refused.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: string}
  schemas:
    NewNote:
      type: object
      required: [title]
      properties:
        title: {type: string, minLength: 1, maxLength: 120}
        body: {type: string, maxLength: 2000}
        pinned: {type: boolean, default: false}
        priority: {type: integer, minimum: 1, maximum: 5, default: 3}
    Note:
      type: object
      required: [id, title, body, pinned, priority, length]
      properties:
        id: {type: integer}
        title: {type: string}
        body: {type: string}
        pinned: {type: boolean}
        priority: {type: integer}
        length: {type: integer, description: The number of characters in the body.}
