version: 1
requirements:
  FR-001: GET /notes listNotes
proposals:
  FR-002:
    operations:
      - POST /notes/{id}/polish polishNote
    digest: sha256:8f3023c7a5e3
    model: "a-model"
