openapi: 3.1.0
info: {title: Notes, version: "1"}
paths:
  /notes:
    post:
      summary: Create a note
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}
      responses:
        "201":
          description: The note
          content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}
        "400": {description: It has no title}
        "409": {description: Its title is taken}
    get:
      summary: List the notes
      responses:
        "200":
          description: All notes
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Note"}}}}
components:
  schemas:
    Note:
      type: object
      required: [title]
      properties:
        title: {type: string}
        text: {type: string}
