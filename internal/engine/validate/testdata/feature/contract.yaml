openapi: 3.1.1
info: {title: Recipes, version: 0.1.0, x-prototype: true, x-source-spec: source.md}
paths:
  /recipes:
    post:
      operationId: createRecipe
      summary: Create a recipe
      x-fr-id: FR-001
      requestBody: {content: {application/json: {schema: {type: object}}}}
      responses:
        '201': {description: Made, content: {application/json: {schema: {type: object}}}}
        '409': {description: Taken, content: {application/json: {schema: {$ref: '#/components/schemas/ErrorResponse'}}}}
  /recipes/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    delete:
      operationId: deleteRecipe
      summary: Delete a recipe
      x-fr-id: [FR-002]
      responses:
        '204': {description: Gone}
components:
  schemas:
    Recipe: {type: object}
    ErrorResponse: {type: object}
x-domain-rules:
  - {fr_id: FR-003, description: Names are short.}
