openapi: 3.0.3
info: {title: Stall, version: '1'}
security: [{token: []}]
paths:
  /signup:
    post:
      security: []
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/SignUp'}}}}
      responses:
        '201': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}}
  /products:
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Product'}}}}
      responses:
        '201': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Product'}}}}
  /products/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    get:
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Product'}}}}
  /products/{id}/reviews:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Review'}}}}
      responses:
        '201': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Review'}}}}
    get:
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Review'}}}}}
  /products/{id}/reviews/{reviewId}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
      - {name: reviewId, in: path, required: true, schema: {type: integer}}
    patch:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Review'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Review'}}}}
  /basket:
    get:
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/Line'}}}}}}}
  /basket/items:
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Line'}}}}
      responses:
        '201': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Line'}}}}
  /orders:
    post:
      responses:
        '201': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}
  /orders/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    get:
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}
  /orders/{id}/status:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    put:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Move'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}
  /orders/{id}/payments:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Payment'}}}}
      responses:
        '201': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Payment'}}}}
    get:
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Payment'}}}}}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  schemas:
    SignUp:
      type: object
      required: [email, password]
      properties:
        email: {type: string, format: email}
        password: {type: string}
    Session:
      type: object
      required: [token]
      properties:
        token: {type: string}
    Product:
      type: object
      required: [name, stock]
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string}
        stock: {type: integer}
        average_rating: {type: number, readOnly: true}
    Review:
      type: object
      required: [rating]
      properties:
        id: {type: integer, readOnly: true}
        rating: {type: integer, minimum: 1, maximum: 5}
    Line:
      type: object
      required: [product_id, quantity]
      properties:
        product_id: {type: integer}
        quantity: {type: integer, minimum: 1}
    Order:
      type: object
      required: [status]
      properties:
        id: {type: integer, readOnly: true}
        status: {type: string, enum: [open, billed, paid, void]}
        balance: {type: number}
        items: {type: array, items: {$ref: '#/components/schemas/Line'}}
    Move:
      type: object
      required: [status]
      properties:
        status: {type: string, enum: [open, billed, paid, void]}
    Payment:
      type: object
      required: [amount]
      properties:
        id: {type: integer, readOnly: true}
        amount: {type: integer, minimum: 1}
