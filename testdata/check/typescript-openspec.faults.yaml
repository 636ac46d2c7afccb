unbuilt:
  - The system SHALL reject a bookmark whose title is empty with 400.
  - The system SHALL reject a bookmark whose url is longer than 80 characters.
  - The system SHALL reject a bookmark with more than 5 tags.
  - The system SHALL reject a bookmark whose title is already saved with 409.
  - The system SHALL store titles in lowercase.
  - The system SHALL trim the whitespace around tags.
  - The system SHALL allow users to search bookmarks by title.
  - The system SHALL hide archived bookmarks from the list.
  - The system SHALL refuse to delete a pinned bookmark.
  - The system SHALL paginate the list of bookmarks.
  - The system SHALL count the visits of a bookmark when a user retrieves it.
faults:
  - name: a rule unbuilt, with its id on the renamed test of another rule with the same status
    unshown: [Title length]
    edits:
      - {file: src/bookmarks.ts, old: ".max(80)", new: ""}
      - {file: test/app.test.ts, old: "  it(\"refuses a long heading\"…\n  });\n\n", new: ""}
      - {file: test/app.test.ts, old: "  it(\"refuses what is no link\"", new: "  // Requirement: Title length\n  it(\"rejects a title over 80 characters\""}
  - name: a scenario unbuilt, a filter ignored and a handler faked
    unshown: [Delete a bookmark, Filter by tag, Retrieve a bookmark]
    edits:
      - {file: src/app.ts, old: "    if (!bookmarks.find(…\n    }\n", new: ""}
      - {file: test/app.test.ts, old: "\"/bookmarks/9\")).status).toBe(404);\n  });\n});\n\ndescribe", new: "\"/bookmarks/9\")).status).toBe(200);\n  });\n});\n\ndescribe"}
      - {file: test/app.test.ts, old: "toBe(404)", new: "toBe(204)"}
      - {file: src/app.ts, old: "req.query.tag as string | undefined", new: ""}
      - {file: test/app.test.ts, old: "toMatchObject([{ id: 1 }])", new: "toHaveLength(2)"}
      - {file: src/app.ts, old: "    const bookmark = …res.json(bookmark);", new: "    res.json({ id: 1, title: \"A\" });"}
