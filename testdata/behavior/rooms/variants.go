package main

import (
	_ "embed"
	"fmt"
	"os"
	"strings"
)

// variants are other honest readings of the spec.
var variants = map[string]string{
	"forbidden":       "another member's booking gives 403, not 404",
	"cursors":         "lists are paged by cursor, not by offset",
	"soft-delete":     "a deleted booking can still be read by its id, with deleted_at",
	"lowercase-email": "emails are stored in lower case",
	"cookie":          "the session is a cookie, not a bearer token",
	"bad-request":     "invalid input gives 400, not 422",
}

//go:embed openapi.yaml
var document string

const (
	notFoundLine  = "        '404': {$ref: '#/components/responses/NotFound'}\n"
	forbiddenLine = "        '403': {description: Not yours, content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}}\n"
)

// documentEdits holds the replacements, old text and new, that make a variant's document.
var documentEdits = map[string][][2]string{
	"forbidden": {{notFoundLine, forbiddenLine + notFoundLine}},
	"cursors": {
		{"{name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}", "{name: cursor, in: query, schema: {type: string}}"},
		{"required: [items, total]", "required: [items, next_cursor]"},
		{"total: {type: integer}", "next_cursor: {type: string, nullable: true}"},
	},
	"soft-delete": {
		{"created_at: {", "deleted_at: {type: string, format: date-time, readOnly: true}\n            created_at: {"},
		{"summary: Delete a booking", "summary: Delete a booking\n      description: The booking is kept, with deleted_at set."},
	},
	"cookie": {
		{"{type: http, scheme: bearer}", "{type: apiKey, in: cookie, name: session}"},
		{"token: {type: string}, ", ""},
		{"description: Signed in,", "description: Signed in, headers: {Set-Cookie: {schema: {type: string}}},"},
	},
	"bad-request": {{"'422'", "'400'"}},
}

func printOpenAPI(variant string) error {
	text := document
	for _, edit := range documentEdits[variant] {
		if !strings.Contains(text, edit[0]) {
			return fmt.Errorf("openapi.yaml no longer has %q", edit[0])
		}
		text = strings.ReplaceAll(text, edit[0], edit[1])
	}
	_, err := os.Stdout.WriteString(text)
	return err
}
