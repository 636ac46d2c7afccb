package datamodel

import (
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/spec/infer/fields"
)

var (
	createTable = lazy.Regexp("(?i)CREATE TABLE\\s+(?:IF NOT EXISTS\\s+)?(?:\\w+\\.)?[\"`]?(\\w+)[\"`]?\\s*\\(")
	createEnum  = lazy.Regexp(`(?i)CREATE TYPE\s+(\w+)\s+AS ENUM\s*\(([^()]*)\)`)
	column      = lazy.Regexp("(?s)^[\"`]?(\\w+)[\"`]?\\s+(\\w+(?: VARYING)?(?:\\s*\\([^()]*\\))?(?:\\[\\])?)(.*)")
	notAColumn  = lazy.Regexp(`(?i)^(?:CONSTRAINT|PRIMARY|FOREIGN|UNIQUE|CHECK|INDEX|EXCLUDE)\b|^KEY \w+ ?\(\D`)
	checkIn     = lazy.Regexp(`(?i)\b(\w+)\s+IN\s*\(([^()]*)\)`)
	checkLimit  = lazy.Regexp(`(?i)(?:CHECK\s*\(|AND\s+)(\w+)\s*(>=|<=|>|BETWEEN)\s*(-?[\d.]+(?:\s+AND\s+[\d.]+)?)`)
	sqlComment  = lazy.Regexp(`--.*`)
)

func (m *model) readSQL(code string) {
	for _, enum := range createEnum().FindAllStringSubmatch(code, -1) {
		m.addEnum(enum[1], fields.Quoted(enum[2]))
	}
	tables := createTable().FindAllStringSubmatchIndex(code, -1)
	for i, at := range tables {
		end := len(code)
		if i+1 < len(tables) {
			end = tables[i+1][0]
		}
		m.add(code[at[2]:at[3]], readColumns(sqlComment().ReplaceAllString(code[at[1]:end], "")))
	}
}

func readColumns(body string) (record []fields.Declaration) {
	definitions, checks := splitDefinitions(body), map[string][]string{}
	limits := map[string]string{">=": "min ", "<=": "max ", ">": "greater than ", "BETWEEN": "between "}
	for _, definition := range definitions {
		// A check with alternatives holds only for some rows.
		if strings.Contains(strings.ToUpper(definition), " OR ") {
			continue
		}
		for _, check := range checkIn().FindAllStringSubmatch(definition, -1) {
			checks[check[1]] = append(checks[check[1]], "one of: "+strings.ReplaceAll(check[2], "'", ""))
		}
		for _, check := range checkLimit().FindAllStringSubmatch(definition, -1) {
			checks[check[1]] = append(checks[check[1]], limits[strings.ToUpper(check[2])]+check[3])
		}
	}
	for _, definition := range definitions {
		parts := column().FindStringSubmatch(definition)
		if parts == nil || notAColumn().MatchString(definition) {
			continue
		}
		rest := strings.ToUpper(parts[3])
		record = append(record, fields.Declaration{Name: parts[1], Type: parts[2], Remarks: joinRemarks(append([]string{
			choose(strings.Contains(rest, "NOT NULL") || strings.Contains(rest, "PRIMARY KEY"), "required", ""),
			choose(strings.Contains(rest, "DEFAULT"), "has a default", ""),
			choose(strings.Contains(rest, "GENERATED"), "generated", ""),
		}, checks[parts[1]]...)...)})
		delete(checks, parts[1])
	}
	return record
}

// splitDefinitions parts a table's body at its own commas, up to the parenthesis that closes it.
func splitDefinitions(body string) (definitions []string) {
	start, depth := 0, 0
	for i, r := range body {
		if depth == 0 && (r == ',' || r == ')') {
			definitions, start = append(definitions, strings.Join(strings.Fields(body[start:i]), " ")), i+1
		}
		if r == '(' {
			depth++
		} else if r == ')' {
			if depth--; depth < 0 {
				break
			}
		}
	}
	return definitions
}
