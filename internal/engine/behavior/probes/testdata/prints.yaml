openapi: 3.1.0
info: {title: Prints, version: '1'}
paths:
  /prints:
    get:
      parameters:
        - {name: framed, in: query, schema: {type: boolean}}
        - {name: in_stock, in: query, schema: {type: boolean}}
        - {name: max_price, in: query, schema: {type: number}}
        - {name: from, in: query, schema: {type: string, format: date}}
        - {name: sort, in: query, description: 'price, or -price for the dearest first', schema: {type: string}}
      responses:
        '200': {description: All, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Print'}}}}}
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Print'}}}}
      responses: {'201': &print {description: One, content: {application/json: {schema: {$ref: '#/components/schemas/Print'}}}}}
  /prints/{id}:
    parameters: &id [{name: id, in: path, required: true, schema: {type: integer}}]
    get: {responses: {'200': *print}}
  /prints/{id}/withdraw:
    parameters: *id
    post: {responses: {'204': {description: Done}}}
  /prints/{id}/cancel:
    parameters: *id
    post: {responses: {'204': {description: Done}}}
  /prints/{id}/image:
    parameters: *id
    put:
      requestBody:
        content: {multipart/form-data: {schema: {required: [file], properties: {file: {type: string, format: binary}}}}}
      responses: {'204': {description: Stored}}
    get: {responses: {'200': {description: The picture, content: {image/png: {}}}}}
components:
  schemas:
    Print:
      required: [name, price, stock, framed]
      properties:
        id: {type: integer, readOnly: true}
        status: {type: string, enum: [open, cancelled, hidden], readOnly: true}
        name: {type: string, minLength: 1, maxLength: 30}
        price: {type: integer, minimum: 1}
        stock: {type: integer, minimum: 0}
        framed: {type: boolean}
        supplier: {type: string, writeOnly: true}
