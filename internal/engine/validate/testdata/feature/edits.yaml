# The form is that of ../use-case/edits.yaml.
- {name: unchanged}
- {name: source key of a use case, edit: [[x-source-spec, x-source-use-case]], want: ['1 field-missing @ info:']}
- name: requirement without an operation
  edit: [['x-fr-id: [FR-002]', '']]
  want: ['2 operation-missing @ FR-002', '6 annotation-missing @ delete:']
- {name: reading deletes, edit: [['    delete:', '    get:'], ['| DELETE', '| GET']], want: ['3 method-mismatch @ get:']}
- {name: create without a body, edit: [['requestBody:', 'x-body:']], want: ['4 input-missing @ post:']}
- {name: 202 that is not stated, edit: [["'201'", "'202'"]], want: ['4 success-missing @ responses:']}
- {name: 202 that is stated, edit: [["'201'", "'202'"], ['a recipe;', 'a recipe, which returns 202 Accepted;']]}
- name: 202 that a scenario states
  edit: [["'201'", "'202'"], ['## Requirements', "## Acceptance Scenarios\n\n1. **Given** a cook, **When** she adds a recipe, **Then** the API returns 202 Accepted.\n\n## Requirements"]]
- {name: stated status absent, edit: [["'409'", "'400'"]], want: ['5 error-response-missing @ responses:']}
- {name: stated status with another schema, edit: [[schemas/ErrorResponse, schemas/Recipe]], want: ['5 error-schema-wrong @ 409']}
- {name: unknown requirement, edit: [['[FR-002]', '[FR-002, FR-009]']], want: ['6 annotation-wrong @ FR-009']}
- {name: stale summary, edit: [['| FR-002', '| FR-001']], want: ['6 mapping-contradicts @ deleteRecipe']}
- {name: rule not listed, edit: [['x-domain-rules:', 'x-rules:']], want: ['8 entry-missing @ FR-003']}
- {name: rule without description, edit: [[', description: Names are short.', '']], want: ['8 entry-incomplete @ FR-003']}
- name: rule named by an operation
  edit: [['x-domain-rules:', 'x-rules:'], ['x-fr-id: FR-001', 'x-fr-id: FR-001, FR-003']]
  want: ['notice reading-differs @ FR-003']
- name: endpoint declared a rule
  edit: [['[FR-002]', '[FR-003]'], ['| FR-002', '| FR-003'], ['fr_id: FR-003', 'fr_id: FR-002']]
  want: ['notice reading-differs @ FR-002', 'notice reading-differs @ FR-003']
- {name: entity without a schema, edit: [['    Recipe:', '    RecipeView:']], want: ['9 entity-schema-missing @ Recipe']}
- {name: entity by title, edit: [['    Recipe: {', '    Dish: {title: recipe, ']]}
- name: written without annotations
  edit: [['x-fr-id: FR-001', ''], ['x-fr-id: [FR-002]', '']]
  want: ['2 operation-missing @ FR-001', '2 operation-missing @ FR-002', '6 annotation-missing @ post:', '6 annotation-missing @ delete:', 'notice unannotated @ paths:']
- {name: pin met, pins: 'requirements: {FR-002: "DELETE /recipes/{recipeId}"}'}
- {name: pin unmet, pins: 'requirements: {FR-001: [POST /recipes, GET /recipes]}', want: ['2 pin-unmet @ FR-001']}
- {name: proposal unmet, pins: 'proposals: {FR-001: [GET /recipes]}'}
- {name: rule pinned as an endpoint, pins: 'requirements: {FR-003: endpoint}', want: ['2 operation-missing @ FR-003']}
- {name: stale pin, pins: 'requirements: {FR-003: {kind: rule, digest: old}}', want: ['notice pins.stale @ FR-003']}
- name: route outside the requirements
  edit: [['80 characters.', "80 characters.\n\n## Endpoints\n\n- `GET /tags` lists the tags"]]
  verdict: CONDITIONAL_PASS
  omitted: API-001
- {name: served route outside the requirements, edit: [['80 characters.', "80 characters.\n\n## Endpoints\n\n- `POST /recipes` adds one"]]}
- name: endpoint with no id
  edit: [['80 characters.', "80 characters.\n- Users MUST be able to list recipes."]]
  verdict: BLOCKED
  omitted: line 8
- name: the same out of scope
  edit: [['80 characters.', "80 characters.\n\n## Out of Scope\n\n- Users MUST be able to list recipes."]]
- name: rule with no id
  edit: [['80 characters.', "80 characters.\n- A name MUST be unique."]]
  verdict: CONDITIONAL_PASS
- name: endpoint with a repeated id
  edit: [['80 characters.', "80 characters.\n- **FR-002**: Users MUST be able to list recipes."]]
  verdict: BLOCKED
  omitted: FR-002 (line 8)
- name: rule that generation could not read
  edit: [['A recipe name MUST NOT exceed 80 characters.', 'El sistema DEBE listar las recetas.'], ['short.}', 'short., unread: true}']]
  verdict: BLOCKED
  omitted: FR-003
- name: the same with a pin
  edit: [['A recipe name MUST NOT exceed 80 characters.', 'El sistema DEBE listar las recetas.'], ['short.}', 'short., unread: true}']]
  pins: 'requirements: {FR-003: rule}'
- name: webhook that nothing asks for
  edit: [['components:', "webhooks:\n  made:\n    post: {operationId: recipeMade, summary: Tells of it}\ncomponents:"]]
  want: ['6 annotation-missing @ recipeMade']
- name: webhook that serves a rule
  edit:
    - ['components:', "webhooks:\n  made:\n    post: {operationId: recipeMade, summary: Tells of it, x-fr-id: FR-003}\ncomponents:"]
    - ['  - {fr_id: FR-003, description: Names are short.}', '  []']
- name: path item that leads nowhere
  edit: [['paths:', "paths:\n  /tags: {$ref: tags.yaml}"]]
  want: ['1 reference-dangling @ tags.yaml']
  omitted: /tags
