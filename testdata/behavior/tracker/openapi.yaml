openapi: 3.0.3
info: {title: Tracker, version: 1.0.0}
servers:
  - url: /api/v1
security:
  - bearerAuth: []
paths:
  /auth/register:
    post:
      operationId: register
      security: []
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Credentials"}}}
      responses:
        "201": {$ref: "#/components/responses/Account"}
        "409": {$ref: "#/components/responses/Error"}
        "4XX": {$ref: "#/components/responses/Error"}
  /auth/login:
    post:
      operationId: login
      security: []
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Credentials"}}}
      responses:
        "200": {$ref: "#/components/responses/Session"}
        "4XX": {$ref: "#/components/responses/Error"}
  /projects:
    get:
      operationId: listProjects
      parameters: [{$ref: "#/components/parameters/cursor"}]
      responses:
        "200": {$ref: "#/components/responses/Projects"}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
    post:
      operationId: createProject
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewProject"}}}
      responses:
        "201": {$ref: "#/components/responses/Project"}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
        "409": {$ref: "#/components/responses/Error"}
        "422": {$ref: "#/components/responses/Error"}
  /projects/{projectId}:
    parameters:
      - $ref: "#/components/parameters/projectId"
    get:
      operationId: getProject
      responses:
        "200": {$ref: "#/components/responses/Project"}
        "401": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
    patch:
      operationId: updateProject
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ProjectFields"}}}
      responses:
        "200": {$ref: "#/components/responses/Project"}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
        "409": {$ref: "#/components/responses/Error"}
        "422": {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteProject
      responses:
        "204": {description: Deleted.}
        "401": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /projects/{projectId}/tasks:
    parameters:
      - $ref: "#/components/parameters/projectId"
    get:
      operationId: listTasks
      parameters: [{$ref: "#/components/parameters/cursor"}]
      responses:
        "200": {$ref: "#/components/responses/Tasks"}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
    post:
      operationId: createTask
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewTask"}}}
      responses:
        "201": {$ref: "#/components/responses/Task"}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
        "422": {$ref: "#/components/responses/Error"}
  /projects/{projectId}/tasks/{taskId}:
    parameters:
      - $ref: "#/components/parameters/projectId"
      - $ref: "#/components/parameters/taskId"
    get:
      operationId: getTask
      responses:
        "200": {$ref: "#/components/responses/Task"}
        "401": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
    patch:
      operationId: updateTask
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/TaskFields"}}}
      responses:
        "200": {$ref: "#/components/responses/Task"}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
        "422": {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteTask
      responses:
        "204": {description: Deleted.}
        "401": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /projects/{projectId}/tasks/{taskId}/complete:
    parameters:
      - $ref: "#/components/parameters/projectId"
      - $ref: "#/components/parameters/taskId"
    post:
      operationId: completeTask
      responses:
        "200": {$ref: "#/components/responses/Task"}
        "401": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
        "409": {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    bearerAuth: {type: http, scheme: bearer}
  parameters:
    projectId: {name: projectId, in: path, required: true, schema: {type: string, format: uuid}}
    taskId: {name: taskId, in: path, required: true, schema: {type: string, format: uuid}}
    cursor: {name: cursor, in: query, schema: {type: string}}
  responses:
    Error:
      description: Why the request was refused.
      content:
        application/json:
          schema:
            required: [error]
            type: object
            properties:
              error: {type: object, properties: {status: {type: integer}, message: {type: string}}}
    Account:
      description: The new account.
      content:
        application/json:
          schema:
            required: [data]
            type: object
            properties:
              data: {type: object, properties: {id: {type: string, format: uuid}, email: {type: string}}}
    Session:
      description: A bearer token.
      content:
        application/json:
          schema:
            required: [data]
            type: object
            properties:
              data: {$ref: "#/components/schemas/Session"}
    Project:
      description: The project.
      content:
        application/json:
          schema:
            required: [data, meta]
            type: object
            properties:
              data: {$ref: "#/components/schemas/Project"}
              meta: {type: object, properties: {requestId: {type: string}}}
    Projects:
      description: A page of projects.
      content:
        application/json:
          schema:
            required: [data, meta]
            type: object
            properties:
              data: {type: array, items: {$ref: "#/components/schemas/Project"}}
              meta: {$ref: "#/components/schemas/Page"}
    Task:
      description: The task.
      content:
        application/json:
          schema:
            required: [data, meta]
            type: object
            properties:
              data: {$ref: "#/components/schemas/Task"}
              meta: {type: object, properties: {requestId: {type: string}}}
    Tasks:
      description: A page of tasks.
      content:
        application/json:
          schema:
            required: [data, meta]
            type: object
            properties:
              data: {type: array, items: {$ref: "#/components/schemas/Task"}}
              meta: {$ref: "#/components/schemas/Page"}
  schemas:
    Credentials:
      type: object
      required: [email, password]
      properties:
        email: {type: string, format: email}
        password: {type: string, format: password, minLength: 10}
    Session:
      type: object
      required: [accessToken]
      properties: {accessToken: {type: string}, tokenType: {type: string}, expiresIn: {type: integer}}
    Page:
      type: object
      properties: {total: {type: integer}, nextCursor: {type: string, nullable: true}}
    Record:
      type: object
      required: [id, createdAt, updatedAt]
      properties:
        id: {type: string, format: uuid, readOnly: true}
        createdAt: {type: string, format: date-time, readOnly: true}
        updatedAt: {type: string, format: date-time, readOnly: true}
    ProjectFields:
      type: object
      properties:
        name: {type: string, minLength: 1, maxLength: 60, example: Website}
        description: {type: string, maxLength: 500, nullable: true}
        visibility: {type: string, enum: [private, team, public]}
        contactEmail: {type: string, format: email, nullable: true}
    NewProject:
      allOf: [{$ref: "#/components/schemas/ProjectFields"}, {required: [name]}]
    Project:
      allOf:
        - $ref: "#/components/schemas/Record"
        - $ref: "#/components/schemas/NewProject"
        - {type: object, required: [slug], properties: {slug: {type: string, readOnly: true}}}
    TaskFields:
      type: object
      properties:
        title: {type: string, minLength: 1, maxLength: 100}
        priority: {type: string, enum: [low, normal, high]}
        dueAt: {type: string, format: date-time, nullable: true}
        points: {type: integer, minimum: 1, maximum: 13, nullable: true}
        labels: {type: array, maxItems: 5, items: {type: string, minLength: 1, maxLength: 30}}
    NewTask:
      allOf: [{$ref: "#/components/schemas/TaskFields"}, {required: [title]}]
    Task:
      allOf:
        - $ref: "#/components/schemas/Record"
        - $ref: "#/components/schemas/NewTask"
        - type: object
          required: [projectId, status]
          properties:
            projectId: {type: string, format: uuid}
            status: {type: string, enum: [open, done]}
            completedAt: {type: string, format: date-time, nullable: true}
