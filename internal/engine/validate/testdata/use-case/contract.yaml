openapi: 3.1.0
info:
  title: Hire a Bike
  version: 0.1.0
  x-prototype: true
  x-source-use-case: UC-BIKE-001
paths:
  /hires:
    post:
      operationId: createHire
      summary: Start a hire
      x-source-interaction: INT-02
      x-source-step: 2
      x-source-flow: basic_flow # of the hire
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Hire'}}}}
      responses:
        '201': {description: Hired, content: {application/json: {schema: {$ref: '#/components/schemas/Hire'}}}}
        '404': {description: No bike, x-source-extension: EXT-2A, content: {application/json: {schema: {$ref: '#/components/schemas/ErrorResponse'}}}}
        '409': {$ref: '#/components/responses/Taken'}
    get:
      operationId: listHires
      summary: List hires
      x-source-interaction: INT-04
      x-source-step: 4
      x-source-flow: basic_flow
      security: [{rider: []}]
      responses:
        '200': {description: Hires, content: {application/json: {schema: {type: array}}}}
components:
  securitySchemes:
    rider: {type: http, scheme: bearer}
  responses:
    Taken: {description: Taken, x-source-extension: EXT-3A, content: {application/json: {schema: {$ref: '#/components/schemas/ErrorResponse'}}}}
  schemas:
    Hire:
      description: A hire, which a Mechanic may end.
      properties:
        bike: {type: string}
    ErrorResponse: {type: object}
x-internal-operations:
  - {interaction_id: INT-01, source_step: 1, description: Polls the Dock Network, x-source-extension: EXT-1A}
  - {interaction_id: INT-03, source_step: 3, description: Unlocks the bike}
