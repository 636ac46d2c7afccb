openapi: 3.0.3
info: {title: Meeting Room Booking API, version: 1.0.0}
security: [{session: []}]
paths:
  /auth/register:
    post:
      operationId: register
      summary: Create an account
      security: []
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Registration'}}}}
      responses:
        '201': {$ref: '#/components/responses/Member'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
  /auth/login:
    post:
      operationId: login
      summary: Sign in
      security: []
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Credentials'}}}}
      responses:
        '200': {description: Signed in, content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '422': {$ref: '#/components/responses/Invalid'}
  /auth/logout:
    post:
      operationId: logout
      summary: Sign out
      responses: {'204': {description: Signed out}, '401': {$ref: '#/components/responses/Unauthorized'}}
  /me:
    get:
      operationId: getProfile
      summary: Get my profile
      responses: {'200': {$ref: '#/components/responses/Member'}, '401': {$ref: '#/components/responses/Unauthorized'}}
    patch:
      operationId: updateProfile
      summary: Update my profile
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Profile'}}}}
      responses:
        '200': {$ref: '#/components/responses/Member'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '422': {$ref: '#/components/responses/Invalid'}
  /rooms:
    get:
      operationId: listRooms
      summary: Browse rooms
      parameters:
        - {name: building, in: query, schema: {type: string}}
        - {name: min_capacity, in: query, schema: {type: integer, minimum: 1}}
        - {name: q, in: query, description: Part of the room's name, schema: {type: string}}
        - {name: sort, in: query, schema: {type: string, enum: [name, -name, capacity, -capacity]}}
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Position'
      responses:
        '200': {description: A page of rooms, content: {application/json: {schema: {$ref: '#/components/schemas/RoomPage'}}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '422': {$ref: '#/components/responses/Invalid'}
  /rooms/{room_id}:
    get:
      operationId: getRoom
      summary: Get a room
      parameters: [{name: room_id, in: path, required: true, schema: {type: string, format: uuid}}]
      responses:
        '200': {description: The room, content: {application/json: {schema: {$ref: '#/components/schemas/Room'}}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '404': {$ref: '#/components/responses/NotFound'}
  /bookings:
    get:
      operationId: listBookings
      summary: List my bookings
      parameters:
        - {name: status, in: query, schema: {$ref: '#/components/schemas/Status'}}
        - {name: room_id, in: query, schema: {type: string, format: uuid}}
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Position'
      responses:
        '200': {description: A page of bookings, content: {application/json: {schema: {$ref: '#/components/schemas/BookingPage'}}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '422': {$ref: '#/components/responses/Invalid'}
    post:
      operationId: createBooking
      summary: Book a room
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewBooking'}}}}
      responses:
        '201': {$ref: '#/components/responses/Booking'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
  /bookings/{booking_id}:
    parameters: [{$ref: '#/components/parameters/BookingId'}]
    get:
      operationId: getBooking
      summary: Get a booking
      responses:
        '200': {$ref: '#/components/responses/Booking'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '404': {$ref: '#/components/responses/NotFound'}
    patch:
      operationId: updateBooking
      summary: Edit or reschedule a booking
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/BookingDetails'}}}}
      responses:
        '200': {$ref: '#/components/responses/Booking'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
    delete:
      operationId: deleteBooking
      summary: Delete a booking
      responses:
        '204': {description: Deleted}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '404': {$ref: '#/components/responses/NotFound'}
  /bookings/{booking_id}/confirm:
    parameters: [{$ref: '#/components/parameters/BookingId'}]
    post:
      operationId: confirmBooking
      summary: Confirm a booking
      responses:
        '200': {$ref: '#/components/responses/Booking'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
  /bookings/{booking_id}/check-in:
    parameters: [{$ref: '#/components/parameters/BookingId'}]
    post:
      operationId: checkInBooking
      summary: Check in to a booking
      responses:
        '200': {$ref: '#/components/responses/Booking'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
  /bookings/{booking_id}/cancel:
    parameters: [{$ref: '#/components/parameters/BookingId'}]
    post:
      operationId: cancelBooking
      summary: Cancel a booking
      responses:
        '200': {$ref: '#/components/responses/Booking'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
  /bookings/{booking_id}/agenda:
    parameters: [{$ref: '#/components/parameters/BookingId'}]
    put:
      operationId: uploadAgenda
      summary: Attach or replace the agenda
      requestBody: {required: true, content: {application/octet-stream: {schema: {type: string, format: binary}}}}
      responses:
        '204': {description: Stored}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
    get:
      operationId: downloadAgenda
      summary: Download the agenda
      responses:
        '200': {description: The file, content: {application/octet-stream: {schema: {type: string, format: binary}}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '404': {$ref: '#/components/responses/NotFound'}
components:
  securitySchemes:
    session: {type: http, scheme: bearer}
  parameters:
    BookingId: {name: booking_id, in: path, required: true, schema: {type: string, format: uuid}}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 20}}
    Position: {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
  responses:
    Member: {description: The member, content: {application/json: {schema: {$ref: '#/components/schemas/Member'}}}}
    Booking: {description: The booking, content: {application/json: {schema: {$ref: '#/components/schemas/Booking'}}}}
    Unauthorized: {description: Not signed in, content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}}
    NotFound: {description: Not found, content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}}
    Conflict: {description: Conflict, content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}}
    Invalid: {description: Validation failed, content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}}
  schemas:
    Error: {type: object, required: [error], properties: {error: {type: string}}}
    Credentials: {type: object, required: [email, password], properties: {email: {type: string}, password: {type: string}}}
    Session: {type: object, required: [member], properties: {token: {type: string}, member: {$ref: '#/components/schemas/Member'}}}
    Profile:
      type: object
      properties:
        name: {type: string, minLength: 1, maxLength: 80}
        company: {type: string, maxLength: 80}
    Registration:
      allOf:
        - $ref: '#/components/schemas/Profile'
        - type: object
          required: [name, email, password]
          properties:
            email: {type: string, format: email, maxLength: 254}
            password: {type: string, format: password, minLength: 8, maxLength: 72}
    Member:
      type: object
      required: [id, email, name, company]
      properties: {id: {type: string, format: uuid}, email: {type: string, format: email}, name: {type: string}, company: {type: string}}
    Room:
      type: object
      required: [id, name, building, capacity, hourly_rate_cents]
      properties:
        id: {type: string, format: uuid}
        name: {type: string}
        building: {type: string}
        capacity: {type: integer}
        hourly_rate_cents: {type: integer}
    Status: {type: string, enum: [held, confirmed, checked_in, cancelled]}
    BookingDetails:
      type: object
      properties:
        title: {type: string, minLength: 1, maxLength: 120}
        notes: {type: string, maxLength: 1000}
        starts_at: {type: string, format: date-time}
        ends_at: {type: string, format: date-time}
        attendees: {type: integer, minimum: 1}
    NewBooking:
      allOf:
        - $ref: '#/components/schemas/BookingDetails'
        - type: object
          required: [room_id, title, starts_at, ends_at, attendees]
          properties: {room_id: {type: string, format: uuid}}
    Booking:
      allOf:
        - $ref: '#/components/schemas/NewBooking'
        - type: object
          required: [id, organizer_id, status, cost_cents, created_at]
          properties:
            id: {type: string, format: uuid, readOnly: true}
            organizer_id: {type: string, format: uuid, readOnly: true}
            status: {allOf: [{$ref: '#/components/schemas/Status'}], readOnly: true}
            cost_cents: {type: integer, readOnly: true}
            created_at: {type: string, format: date-time, readOnly: true}
    RoomPage:
      type: object
      required: [items, total]
      properties: {items: {type: array, items: {$ref: '#/components/schemas/Room'}}, total: {type: integer}}
    BookingPage:
      type: object
      required: [items, total]
      properties: {items: {type: array, items: {$ref: '#/components/schemas/Booking'}}, total: {type: integer}}
