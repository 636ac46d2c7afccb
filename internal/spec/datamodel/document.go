package datamodel

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/spec/infer/fields"
)

var (
	headingLead = lazy.Regexp(`(?i)^(?:[\d.]+\s*)?(?:(?:entity|table|model|container|collection|enum|value object)(?: \d+)?\s*:\s*)?`)
	headingTail = lazy.Regexp(`\s*(?::| [-–—] ).*`)
	// fieldsLabel opens the fields of the heading above, and otherLabel something else about it.
	// After the first fields only moreFields continues them: "Step structure" is another record.
	fieldsLabel = lazy.Regexp(
		`(?i)^(?:\w+ )?(?:fields|attributes|properties|columns|schema|structure|definition|values)\b|^(?:欄位|字段|属性|屬性|フィールド)`)
	moreFields = lazy.Regexp(
		`(?i)^(?:optional|required|additional|other|new|computed|audit|system|metadata) (?:fields|attributes|properties|columns)`)
	otherLabel = lazy.Regexp(
		`(?i)relation|index|indices|validation|rule|constraint|transition|example|method|invariant|lifecycle|quer|usage|states|config|note`)
	identifier = lazy.Regexp(`^[A-Za-z_]\w*$`)
	// listedField is "`name` (type, remarks): text" or "name: type - text".
	listedField = lazy.Regexp("^`?([A-Za-z_]\\w*)(\\??)`?\\s*(?:[(（]((?:[^()（）]|\\([^()]*\\))*)[)）])?\\s*(?:(?:[:：]|[-–—] )\\s*(.*))?$")
	typeEnd     = lazy.Regexp(` [-–—] | \(|[;，]`)
	saysYes     = lazy.Regexp(`(?i)^(?:yes|y|true|required|[✓✔✅○是])`)
)

// section is the fields or values under a heading.
type section struct {
	name   string
	level  int
	listed []fields.Declaration
	// closed holds under a label such as "Indexes".
	closed bool
}

func (m *model) readDocument(blocks []*markdown.Block) {
	var open section
	for _, block := range blocks {
		text := block.Text.Plain
		if block.Kind != markdown.Code {
			text = strings.ReplaceAll(text, "：", ":")
		}
		switch {
		case block.Kind == markdown.Heading:
			title := headingLead().ReplaceAllString(text, "")
			if block.Level > open.level && open.level > 1 && fieldsLabel().MatchString(title) {
				open.closed = false
				continue
			}
			m.add(open.name, open.listed)
			open = section{name: headingTail().ReplaceAllString(title, ""), level: block.Level}
		case block.Kind == markdown.Code:
			m.readCode(block.Language, text, open.name)
		case block.Kind == markdown.Paragraph && (block.Text.Lead() != "" || strings.HasSuffix(text, ":")):
			label, _, _ := strings.Cut(text, ":")
			open.closed = otherLabel().MatchString(label) || len(open.listed) > 0 && !moreFields().MatchString(label)
		case open.closed:
		case block.Kind == markdown.Grid:
			m.readTable(block, open.name)
		case block.Kind == markdown.Item:
			open.listed = append(open.listed, readItem(block)...)
		}
	}
	m.add(open.name, open.listed)
}

func readItem(item *markdown.Block) (found []fields.Declaration) {
	text := item.Text.Plain
	label, names, _ := strings.Cut(text, ":")
	if item.Text.Lead() != "" && label != strings.ToLower(label) && fieldsLabel().MatchString(label) {
		found = lists.FlatMap(item.Children, readItem)
		for name := range strings.SplitSeq(names, ",") {
			found = append(found, readListed(strings.TrimSpace(name), nil)...)
		}
		return found
	}
	// A capital without backticks starts a label or a sentence, unless a type follows.
	found = readListed(text, item.Children)
	if len(found) > 0 && text[0] >= 'A' && text[0] <= 'Z' && !fields.IsType(found[0].Type) {
		return nil
	}
	return found
}

func readListed(text string, children []*markdown.Block) []fields.Declaration {
	if name, rest, typed := strings.Cut(text, ": "); typed && strings.Count(name, "`") == 1 {
		text = name + "`: " + strings.Replace(rest, "`", "", 1) // `name: Type`
	}
	parts := listedField().FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	declared := fields.Declaration{Name: parts[1], Remarks: parts[4]}
	if parts[3] != "" {
		declared.Type, declared.Remarks = splitAside(parts[3], parts[4])
	} else if first := typeEnd().Split(parts[4], 2)[0]; fields.IsType(first) {
		declared.Type, declared.Remarks = first, strings.TrimLeft(parts[4][len(first):], " -–—;")
	}
	declared.Type = strings.ReplaceAll(declared.Type, "`", "") + parts[2]
	var values []string
	for _, child := range children {
		if value := listedField().FindStringSubmatch(child.Text.Plain); value != nil && child.Text.InCode(0) && value[3] == "" {
			values = append(values, value[1])
		}
	}
	if len(values) > 1 && len(values) == len(children) && !strings.Contains(strings.ToLower(declared.Type), "object") {
		declared.Remarks = joinRemarks(declared.Remarks, "one of: "+strings.Join(values, ", "))
	}
	return []fields.Declaration{declared}
}

// splitAside takes the type from the front of "(string, required)".
func splitAside(aside, description string) (kind, remarks string) {
	kind, rest, _ := strings.Cut(aside, ", ")
	if !fields.IsType(kind) || strings.ContainsAny(kind, "[<(:") && !strings.ContainsAny(kind, "]>)") {
		words := strings.FieldsFunc(kind+" string", func(r rune) bool { return strings.ContainsRune("[<(: ", r) })
		return words[0], joinRemarks(aside, description)
	}
	return kind, joinRemarks(rest, description)
}

func joinRemarks(remarks ...string) string {
	return strings.Join(slices.DeleteFunc(remarks, func(remark string) bool { return strings.Trim(remark, " -–—") == "" }), "; ")
}

var (
	nameColumn     = lazy.Regexp(`(?i)^(?:field|property|attribute|column|name)|欄位|字段|フィールド|属性|屬性|feld|campo|champ`)
	typeColumn     = lazy.Regexp(`(?i)^(?:\w+ )?(?:type|typ|tipo)$|型`)
	requiredColumn = lazy.Regexp(`(?i)^required|^mandatory|必填|必須`)
	nullableColumn = lazy.Regexp(`(?i)^null|^optional`)
	ignoredColumn  = lazy.Regexp(`(?i)example|sample`)
)

func (m *model) readTable(table *markdown.Block, name string) {
	header := table.Children[0].Texts()
	names, types := slices.IndexFunc(header, nameColumn().MatchString), slices.IndexFunc(header, typeColumn().MatchString)
	var record []fields.Declaration
	var values []string
	for _, row := range table.Children[1:] {
		cells := row.Texts()
		first := strings.Trim(cells[max(names, 0)], "`\"' ")
		switch {
		case !identifier().MatchString(strings.TrimSuffix(first, "?")):
		case strings.EqualFold(header[0], "value"):
			values = append(values, first)
		case names >= 0 && (types >= 0 || slices.ContainsFunc(header, isDescription)):
			record = append(record, readRow(header, cells, names, types))
		}
	}
	m.add(name, record)
	m.addEnum(name, values)
}

func isDescription(title string) bool { return strings.EqualFold(title, "description") }

func readRow(header, cells []string, names, types int) fields.Declaration {
	declared := fields.Declaration{Name: strings.Trim(cells[names], "`\"'? ")}
	var remarks []string
	for i, cell := range cells {
		switch {
		case i == types:
			declared.Type = strings.ReplaceAll(cell, "`", "")
		case nameColumn().MatchString(header[i]) || ignoredColumn().MatchString(header[i]) || strings.Trim(cell, " -–—") == "":
		case requiredColumn().MatchString(header[i]):
			remarks = append(remarks, choose(saysYes().MatchString(cell), "required", "optional"))
		case nullableColumn().MatchString(header[i]):
			remarks = append(remarks, choose(saysYes().MatchString(cell), "nullable", "required"))
		case strings.EqualFold(header[i], "default"):
			remarks = append(remarks, choose(strings.EqualFold(cell, "required"), "required", "default "+cell))
		default:
			remarks = append(remarks, cell)
		}
	}
	declared.Remarks = joinRemarks(remarks...)
	return declared
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
