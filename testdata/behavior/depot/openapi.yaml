openapi: 3.0.3
info: {title: Depot Service, version: 1.0.0, description: Warehouse orders and stock. Prices are in cents.}
servers: [{url: /api/v1}]
security: [{accessToken: []}]
paths:
  /accounts:
    post:
      operationId: createAccount
      summary: Register
      security: []
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewAccount'}}}}
      responses:
        '201': {$ref: '#/components/responses/Account'}
        '400': &invalid {$ref: '#/components/responses/Invalid'}
        '409': &rejected {$ref: '#/components/responses/Rejected'}
  /accounts/me:
    get:
      operationId: getOwnAccount
      summary: Get the caller's account
      responses: {'200': {$ref: '#/components/responses/Account'}, '401': &unauthorized {$ref: '#/components/responses/Unauthorized'}}
  /sessions:
    post:
      operationId: createSession
      summary: Log in
      security: []
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Login'}}}}
      responses: {'201': {$ref: '#/components/responses/Session'}, '400': *invalid, '401': *unauthorized}
  /sessions/current:
    delete:
      operationId: deleteSession
      summary: Log out
      responses: {'204': {description: Logged out}, '401': *unauthorized}
  /items:
    get:
      operationId: listItems
      summary: List the catalog
      parameters:
        - {name: category, in: query, schema: {$ref: '#/components/schemas/Category'}}
        - {name: search, in: query, schema: {type: string}}
        - {name: sortBy, in: query, schema: {type: string, enum: [name, unitPrice, available]}}
        - {name: direction, in: query, schema: {type: string, enum: [asc, desc], default: asc}}
        - &page {$ref: '#/components/parameters/Page'}
        - &pageSize {$ref: '#/components/parameters/PageSize'}
      responses: {'200': {$ref: '#/components/responses/Items'}, '400': *invalid, '401': *unauthorized}
    post:
      operationId: createItem
      summary: Create an item (manager only)
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewItem'}}}}
      responses:
        '201': {$ref: '#/components/responses/Item'}
        '400': *invalid
        '401': *unauthorized
        '403': &forbidden {$ref: '#/components/responses/Forbidden'}
        '409': *rejected
  /items/{sku}:
    parameters: [{$ref: '#/components/parameters/Sku'}]
    get:
      operationId: getItem
      summary: Get an item
      responses:
        '200': {$ref: '#/components/responses/Item'}
        '401': *unauthorized
        '404': &missing {$ref: '#/components/responses/Missing'}
    patch:
      operationId: updateItem
      summary: Update an item (manager only)
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/ItemUpdate'}}}}
      responses:
        '200': {$ref: '#/components/responses/Item'}
        '400': *invalid
        '401': *unauthorized
        '403': *forbidden
        '404': *missing
        '409': *rejected
    delete:
      operationId: deleteItem
      summary: Delete an item (manager only)
      responses: {'204': {description: Deleted}, '401': *unauthorized, '403': *forbidden, '404': *missing, '409': *rejected}
  /items/{sku}/adjustments:
    parameters: [{$ref: '#/components/parameters/Sku'}]
    get:
      operationId: listAdjustments
      summary: List an item's stock adjustments (manager only)
      responses: {'200': {$ref: '#/components/responses/History'}, '401': *unauthorized, '403': *forbidden, '404': *missing}
    post:
      operationId: createAdjustment
      summary: Adjust an item's stock (manager only)
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Adjustment'}}}}
      responses:
        '201': {$ref: '#/components/responses/Adjustment'}
        '400': *invalid
        '401': *unauthorized
        '403': *forbidden
        '404': *missing
        '409': *rejected
  /orders:
    get:
      operationId: listOrders
      summary: List orders
      parameters: [{name: status, in: query, schema: {$ref: '#/components/schemas/OrderStatus'}}, *page, *pageSize]
      responses: {'200': {$ref: '#/components/responses/Orders'}, '400': *invalid, '401': *unauthorized}
    post:
      operationId: placeOrder
      summary: Place an order
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewOrder'}}}}
      responses: {'201': {$ref: '#/components/responses/Order'}, '400': *invalid, '401': *unauthorized, '409': *rejected}
  /orders/{orderId}:
    parameters: [{$ref: '#/components/parameters/OrderId'}]
    get:
      operationId: getOrder
      summary: Get an order
      responses: {'200': {$ref: '#/components/responses/Order'}, '401': *unauthorized, '403': *forbidden, '404': *missing}
    patch:
      operationId: updateOrder
      summary: Change a pending order
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/OrderUpdate'}}}}
      responses:
        '200': {$ref: '#/components/responses/Order'}
        '400': *invalid
        '401': *unauthorized
        '403': *forbidden
        '404': *missing
        '409': *rejected
  /orders/{orderId}/pick:
    parameters: [{$ref: '#/components/parameters/OrderId'}]
    post:
      operationId: pickOrder
      summary: Mark an order as picked (manager only)
      responses: {'200': {$ref: '#/components/responses/Order'}, '401': *unauthorized, '403': *forbidden, '404': *missing, '409': *rejected}
  /orders/{orderId}/ship:
    parameters: [{$ref: '#/components/parameters/OrderId'}]
    post:
      operationId: shipOrder
      summary: Ship an order (manager only)
      responses: {'200': {$ref: '#/components/responses/Order'}, '401': *unauthorized, '403': *forbidden, '404': *missing, '409': *rejected}
  /orders/{orderId}/cancel:
    parameters: [{$ref: '#/components/parameters/OrderId'}]
    post:
      operationId: cancelOrder
      summary: Cancel an order
      responses: {'200': {$ref: '#/components/responses/Order'}, '401': *unauthorized, '403': *forbidden, '404': *missing, '409': *rejected}
components:
  securitySchemes:
    accessToken: {type: http, scheme: bearer}
  parameters:
    Sku: {name: sku, in: path, required: true, schema: {type: string}}
    OrderId: {name: orderId, in: path, required: true, schema: {type: integer}}
    Page: {name: page, in: query, schema: {type: integer, minimum: 1, maximum: 1000000, default: 1}}
    PageSize: {name: pageSize, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 25}}
  responses:
    Account: {description: The account, content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}}
    Session: {description: The session, content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}}
    Item: {description: The item, content: {application/json: {schema: {$ref: '#/components/schemas/Item'}}}}
    Adjustment: {description: The adjustment, content: {application/json: {schema: {$ref: '#/components/schemas/Adjustment'}}}}
    Order: {description: The order, content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}
    Items: {description: Items, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Item'}}}}}
    History: {description: History, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Adjustment'}}}}}
    Orders: {description: Orders, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Order'}}}}}
    Invalid: {description: Invalid request, content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}}
    Unauthorized: {description: Not logged in, content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}}
    Forbidden: {description: Not allowed, content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}}
    Missing: {description: Not found, content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}}
    Rejected: {description: Breaks a business rule, content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}}
  schemas:
    Problem:
      type: object
      required: [title, status, detail]
      properties: {title: {type: string}, status: {type: integer}, detail: {type: string}}
    NewAccount:
      type: object
      required: [username, password]
      properties:
        username: {type: string, pattern: '^[A-Za-z0-9_.-]{3,40}$'}
        password: {type: string, minLength: 10, maxLength: 128, writeOnly: true}
    Login: {type: object, required: [username, password], properties: {username: {type: string}, password: {type: string}}}
    Session: {type: object, required: [accessToken], properties: {accessToken: {type: string}}}
    Account:
      type: object
      required: [id, username, role]
      properties: {id: {type: integer}, username: {type: string}, role: {type: string, enum: [customer, manager], readOnly: true}}
    Category: {type: string, enum: [fasteners, tools, packaging, safety]}
    ItemUpdate:
      type: object
      properties:
        name: &name {type: string, minLength: 1, maxLength: 100}
        category: {$ref: '#/components/schemas/Category'}
        unitPrice: &price {type: integer, minimum: 1, maximum: 10000000}
        barcode: &barcode {type: string, pattern: '^[0-9]{13}$'}
    NewItem:
      type: object
      required: [sku, name, category, unitPrice]
      properties:
        sku: {type: string, pattern: '^[A-Za-z0-9-]{3,32}$', example: BOLT-M8}
        name: *name
        category: {$ref: '#/components/schemas/Category'}
        unitPrice: *price
        barcode: *barcode
        onHand: {type: integer, minimum: 0, maximum: 1000000, default: 0, description: Opening stock}
    Item:
      type: object
      required: [sku, name, category, unitPrice, onHand, reserved, available]
      properties:
        sku: {type: string}
        name: {type: string}
        category: {$ref: '#/components/schemas/Category'}
        unitPrice: {type: integer}
        barcode: {type: string}
        onHand: {type: integer}
        reserved: {type: integer, readOnly: true}
        available: {type: integer, readOnly: true}
    Adjustment:
      type: object
      required: [delta, reason]
      properties:
        id: {type: integer, readOnly: true}
        delta: {type: integer, minimum: -100000, maximum: 100000}
        reason: {type: string, minLength: 1, maxLength: 200}
    OrderStatus: {type: string, enum: [pending, picked, shipped, cancelled]}
    Address:
      type: object
      required: [street, city, postcode]
      properties: &address {street: *name, city: *name, postcode: {type: string, minLength: 1, maxLength: 12}}
    OrderUpdate: {type: object, properties: {note: &note {type: string, maxLength: 500}, shipTo: {type: object, properties: *address}}}
    NewLine:
      type: object
      required: [sku, quantity]
      properties: {sku: {type: string}, quantity: {type: integer, minimum: 1, maximum: 500}}
    NewOrder:
      type: object
      required: [lines, shipTo]
      properties:
        lines: {type: array, minItems: 1, maxItems: 20, items: {$ref: '#/components/schemas/NewLine'}}
        shipTo: {$ref: '#/components/schemas/Address'}
        note: *note
    Line:
      type: object
      required: [sku, quantity, unitPrice]
      properties: {sku: {type: string}, quantity: {type: integer}, unitPrice: {type: integer}}
    Order:
      type: object
      required: [id, customerId, status, lines, total, shipTo, note]
      properties:
        id: {type: integer}
        customerId: {type: integer}
        status: {$ref: '#/components/schemas/OrderStatus'}
        lines: {type: array, items: {$ref: '#/components/schemas/Line'}}
        total: {type: integer, readOnly: true}
        shipTo: {$ref: '#/components/schemas/Address'}
        note: {type: string}
