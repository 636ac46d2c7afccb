package main

import (
	_ "embed"
	"fmt"
	"os"
	"regexp"
)

// variants are other honest readings of the requirements.
var variants = map[string]string{
	"not-found":     "another customer's order gives 404, not 403",
	"envelope":      "every answer that is no refusal lies under data",
	"uppercase-sku": "SKUs are stored in upper case",
	"soft-delete":   "a deleted item can still be read by its SKU, as archived, and keeps that SKU taken",
	"unprocessable": "a broken business rule gives 422, not 409",
	"api-key":       "the token is sent in X-Access-Token, not as a bearer token",
}

//go:embed openapi.yaml
var document string

// documentEdits holds the pattern and the replacement that make a variant's document.
var documentEdits = map[string][2]string{
	"envelope": {
		`(description: [\w ]+, content: \{application/json: \{schema: )(.*)\}\}\}\n`,
		"${1}{type: object, required: [data], properties: {data: ${2}}}}}}\n",
	},
	"soft-delete":   {`( +)reserved: `, "${1}archived: {type: boolean, readOnly: true, description: Set once the item is deleted}\n${0}"},
	"unprocessable": {`'409'`, "'422'"},
	"api-key":       {`type: http, scheme: bearer`, "type: apiKey, in: header, name: X-Access-Token"},
}

func printOpenAPI(variant string) error {
	text := document
	if edit, differs := documentEdits[variant]; differs {
		if text = regexp.MustCompile(edit[0]).ReplaceAllString(text, edit[1]); text == document {
			return fmt.Errorf("openapi.yaml no longer matches %q", edit[0])
		}
	}
	_, err := os.Stdout.WriteString(text)
	return err
}
