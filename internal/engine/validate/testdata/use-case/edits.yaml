# Each case edits the files of this folder, and lists every finding that must
# follow, as "STEP RULE @ text on the line that it points to".
- {name: unchanged}
- {name: version 3.0, edit: [['openapi: 3.1.0', 'openapi: 3.0.3']], want: ['1 version-unsupported @ openapi:']}
- {name: version without a patch, edit: [['openapi: 3.1.0', 'openapi: 3.1']], want: ['1 version-unsupported @ openapi:']}
- {name: version 3.10, edit: [['openapi: 3.1.0', 'openapi: 3.10.0']], want: ['1 version-unsupported @ openapi:']}
- {name: swagger, edit: [['openapi: 3.1.0', 'swagger: "2.0"']], want: ['1 version-unsupported @ swagger:']}
- {name: null title, edit: [['title: Hire a Bike', 'title:']], want: ['1 field-missing @ info:']}
- {name: misspelt source key, edit: [[x-source-use-case, X-Source-Use-Case]], want: ['1 field-missing @ info:']}
- {name: bad schema, edit: [['{type: string}', '{type: text}']], want: ['1 not-conformant @ bike:']}
- name: dangling reference that no operation reaches
  edit: [['    ErrorResponse:', "    Spare: {$ref: '#/components/schemas/Gone'}\n    ErrorResponse:"]]
  want: ['1 reference-dangling @ Spare:']
- name: misspelt annotation where no step wants it
  edit: [['description: Hires,', 'description: Hires, X-Prototype: true,']]
  want: ['1 not-conformant @ X-Prototype']
- name: link removed
  edit: [['x-source-interaction: INT-02', '']]
  want: ['2 operation-missing @ id: INT-02', '6 annotation-missing @ post:']
- name: link misspelt
  edit: [['x-source-interaction: INT-04', 'X-Source-Interaction: INT-04']]
  want: ['2 operation-missing @ id: INT-04', '6 annotation-missing @ get:']
- {name: ids in another case, edit: [['x-source-interaction: INT-04', 'x-source-interaction: int-04'], ['extension: EXT-2A', 'extension: ext-2a']]}
- {name: null summary, edit: [['summary: List hires', 'summary:']], want: ['3 summary-missing @ summary:']}
- {name: no operation id, edit: [['operationId: listHires', '']], want: ['3 operation-id-missing @ get:']}
- name: repeated operation id
  edit: [['operationId: listHires', 'operationId: createHire # again'], ['| listHires', '| createHire']]
  want: ['3 operation-id-repeated @ again']
- {name: wrong method, edit: [['    get:', '    delete:'], ['| GET', '| DELETE']], want: ['3 method-mismatch @ delete:']}
- name: half the methods are guesses
  edit: [['summary: List hires', "summary: List hires\n      x-method-inference: LOW"]]
  want: ['3 methods-uncertain @ x-method-inference']
- {name: no body, edit: [['requestBody:', 'x-body:']], want: ['4 input-missing @ post:']}
- {name: no security, edit: [['[{rider: []}]', '[{}]']], want: ['4 input-missing @ get:']}
- {name: inherited security, edit: [['security: [{rider: []}]', ''], ['paths:', "security: [{rider: []}]\npaths:"]]}
- {name: success without a schema, edit: [['{schema: {type: array}}', '{}']], want: ['4 success-missing @ responses:']}
- {name: 202 in a use case, edit: [["'200'", "'202'"]], want: ['4 success-missing @ responses:']}
- name: dangling reference behind a schema
  edit: [['{type: string}', "{$ref: '#/components/schemas/Gone'}"]]
  want: ['4 reference-dangling @ bike:']
- {name: dangling error response, edit: [[responses/Taken, responses/Gone]], want: ['4 reference-dangling @ Gone']}
- {name: unanchored, edit: [['anchor_step: 3', 'anchor_step: 5']], want: ['5 anchor-unmatched @ EXT-3A']}
- {name: error not named, edit: [['x-source-extension: EXT-2A,', '']], want: ['5 error-response-missing @ responses:']}
- {name: longer id is no match, edit: [['extension: EXT-2A', 'extension: EXT-2AB']], want: ['5 error-response-missing @ responses:']}
- {name: error under a success status, edit: [["'404'", "'203'"]], want: ['5 error-response-missing @ responses:']}
- {name: status range, edit: [["'404'", 4XX]]}
- {name: comma-separated extensions, edit: [['x-source-extension: EXT-2A,', ''], ['extension: EXT-3A', "extension: 'EXT-2A, EXT-3A'"]]}
- {name: provider entry does not carry, edit: [[', x-source-extension: EXT-1A', '']], want: ['5 error-response-missing @ INT-01']}
- name: other error schema
  edit: [["EXT-2A, content: {application/json: {schema: {$ref: '#/components/schemas/ErrorResponse'}", "EXT-2A, content: {application/json: {schema: {$ref: '#/components/schemas/Hire'}"]]
  want: ['5 error-schema-wrong @ 404']
- name: error schema through allOf
  edit: [["EXT-2A, content: {application/json: {schema: {$ref: '#/components/schemas/ErrorResponse'}", "EXT-2A, content: {application/json: {schema: {allOf: [{$ref: '#/components/schemas/ErrorResponse'}]}"]]
- {name: quoted step, edit: [['x-source-step: 4', "x-source-step: '4'"]], want: ['6 annotation-wrong @ x-source-step']}
- {name: other step, edit: [['x-source-step: 4', 'x-source-step: 5'], ['| 4 |', '| 5 |']], want: ['6 annotation-wrong @ x-source-step: 5']}
- {name: no flow, edit: [['x-source-flow: basic_flow # of the hire', '']], want: ['6 annotation-missing @ post:']}
- name: unknown interaction
  edit: [['x-source-interaction: INT-04', 'x-source-interaction: INT-40'], ['| INT-04', '| INT-40']]
  want: ['2 operation-missing @ id: INT-04', '6 annotation-wrong @ INT-40']
- {name: no mapping, noMappingFile: true, want: ['6 mapping-missing @ ']}
- {name: row with another interaction, edit: [['| INT-04', '| INT-02']], want: ['6 mapping-contradicts @ listHires']}
- {name: row with another name, edit: [['| listHires', '| allHires']], want: ['6 mapping-contradicts @ allHires']}
- {name: row in code style, edit: [['| listHires | /hires | GET', '| `listHires` | `/hires` | get']]}
- {name: row of a provider, edit: [['| listHires', "| — | n/a | — | INT-01 | 1 | basic_flow |\n| listHires"]]}
- {name: stale row without a route, edit: [['| listHires | /hires | GET', '| endHire | | ']], want: ['6 mapping-contradicts @ endHire']}
- {name: quoted label, edit: [['x-prototype: true', "x-prototype: 'true'"]], want: ['7 prototype-label-missing @ x-prototype']}
- {name: label yes, edit: [['x-prototype: true', 'x-prototype: yes']], want: ['7 prototype-label-missing @ x-prototype']}
- {name: misspelt label, edit: [[x-prototype, x_prototype]], want: ['7 prototype-label-missing @ info:']}
- {name: no entries, edit: [['x-internal-operations:', 'x-notes:'], ['may end.', 'may end at a Dock Network.']], want: ['8 none-documented @ openapi:']}
- name: entry for another id
  edit: [['interaction_id: INT-03', 'interaction_id: INT-30']]
  want: ['8 entry-missing @ x-internal-operations:', 'notice entry-unknown @ INT-30']
- {name: entry without description, edit: [['description: Unlocks the bike', "description: ' '"]], want: ['8 entry-incomplete @ INT-03']}
- {name: entry with another step, edit: [['source_step: 3, description', 'source_step: 9, description']], want: ['8 entry-incomplete @ INT-03']}
- {name: actor inside a word, edit: [[a Mechanic may, Mechanical parts]], want: ['9 actor-invisible @ Mechanic']}
- {name: actor in a title, edit: [['description: A hire,', 'title: A hire,']], want: ['9 actor-invisible @ Mechanic']}
- {name: actor in an example, edit: [['description: A hire, which a Mechanic may end.', 'examples: [{description: Mechanic}]']], want: ['9 actor-invisible @ Mechanic']}
- {name: actor wrapped and in capitals, edit: [[Polls the Dock Network, "\"Polls the DOCK\\n  network.\""]]}
- {name: other use case, edit: [['use-case: UC-BIKE-001', 'use-case: UC-BIKE-002']], want: ['notice other-source @ UC-BIKE-002']}
- {name: one missing schema is one defect, edit: [['    Hire:', '    Rental:']], want: ['4 reference-dangling @ requestBody']}
