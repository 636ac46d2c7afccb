openapi: 3.1.0
info: {title: Posts, version: "1"}
paths:
  /posts:
    get:
      responses:
        "200":
          description: The posts
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Post"}}}}
    post:
      requestBody: {$ref: "#/components/requestBodies/NewPost"}
      responses:
        "201": {$ref: "#/components/responses/Post"}
        "400": {description: Refused}
  /posts/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get:
      responses:
        "200": {$ref: "#/components/responses/Post"}
        "404": {description: Not found}
    put:
      requestBody: {$ref: "#/components/requestBodies/NewPost"}
      responses:
        "200": {$ref: "#/components/responses/Post"}
        "400": {description: Refused}
        "404": {description: Not found}
    delete:
      responses:
        "200": {description: Deleted}
        "404": {description: Not found}
components:
  requestBodies:
    NewPost:
      required: true
      content: {application/json: {schema: {$ref: "#/components/schemas/NewPost"}}}
  responses:
    Post:
      description: A post
      content: {application/json: {schema: {$ref: "#/components/schemas/Post"}}}
  schemas:
    NewPost:
      type: object
      required: [title]
      properties:
        title: {type: string, minLength: 1, maxLength: 80}
        views: {type: integer, minimum: 0}
    Post:
      allOf:
        - $ref: "#/components/schemas/NewPost"
        - {type: object, required: [id], properties: {id: {type: integer}}}
