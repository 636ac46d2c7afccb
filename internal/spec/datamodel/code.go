package datamodel

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/spec/infer/fields"
)

// The code in a data model is a sketch, with ellipses and pseudo-types that no parser takes, so it is read by lines.
var (
	opening = lazy.Regexp(`^(?:(?:export|public|pub|data|sealed|abstract|internal|partial|final|const)\s+)*` +
		`(class|interface|struct|record|model|message|type|enum)\s+(\w+)(.*)`)
	comment = lazy.Regexp(`\s*(?:///?|# |/\*+|^\*+/?)\s*(.*?)\s*(?:\*/)?$`)
	xmlTag  = lazy.Regexp(`</?summary>`)
	member  = lazy.Regexp(`^(?:case\s+)?([A-Za-z_]\w*)\s*(?:=\s*(?:["']([^"']+)["']|[\w()]+))?\s*[,;]?$`)

	// The ways to declare a field: TypeScript, Python, Rust and Kotlin; C#, Java and protobuf; Go and Prisma; SQLAlchemy.
	nameColonType = lazy.Regexp(
		`^(?:(?:pub|readonly|val|var|public|private)\s+)*(?:r#)?["']?(\w+)["']?(\??)!?:\s*(.+?)(?:\s+=\s*(.+?))?[,;]?$`)
	typeThenName = lazy.Regexp(`^(?:(?:public|private|protected|final|virtual|optional)\s+)*(required\s+)?` +
		`((?:repeated )?[\w.]+(?:<.*>)?[\[\]?]*)\s+(\w+)\s*(?:\{\s*get.*|=[^>].*|[;,)]+)?$`)
	nameThenType = lazy.Regexp(`^(\w+)\s+([\w.*\[\]?{}]+)\s*(.*)$`)
	ormColumn    = lazy.Regexp(`^(\w+)\s*=\s*(?:\w+\.)?(?:Column|mapped_column)\((\w+(?:\([^()]*\))?)(.*)`)

	jsonName    = lazy.Regexp(`(?:json:|JsonPropertyName\(|JsonProperty\(|rename\s*=\s*)"(\w+)`)
	upperLimit  = lazy.Regexp(`(?i)\b(?:max_?length|StringLength|VarChar|le|max)\s*[=(]\s*(\d+(?:\.\d+)?)`)
	lowerLimit  = lazy.Regexp(`(?i)\b(?:min_?length|ge|min)\s*[=(]\s*(\d+(?:\.\d+)?)`)
	description = lazy.Regexp(`description\s*=\s*"([^"]*)"`)
	demanded    = lazy.Regexp(`\[Required|@NotNull|@NotBlank|nullable=False`)
	defaulted   = lazy.Regexp(`(?i)default|@updatedAt`)
)

// sketch follows the lines of a piece of code.
type sketch struct {
	*model
	language, name string
	isEnum, quoted bool
	// indent is that of the open declaration's members, or -1 before the first.
	indent int
	record []fields.Declaration
	values []string
	// said and marks are the comments and annotations above the next member.
	said, marks []string
}

func (m *model) readCode(language, code, heading string) {
	switch language {
	case "sql", "postgresql", "postgres", "sqlite", "mysql":
		m.readSQL(code)
	case "json", "yaml", "yml", "bash", "sh", "mermaid", "markdown", "text", "http":
	case "":
		m.readSQL(code)
		heading = ""
		fallthrough
	default:
		s := &sketch{model: m, language: language}
		for line := range strings.Lines(code) {
			s.readLine(strings.TrimRight(line, " \n"), heading)
		}
		s.close()
	}
}

func (s *sketch) close() {
	if s.name != "" {
		s.add(s.name, s.record)
		s.addEnum(s.name, s.values)
	}
	*s = sketch{model: s.model, language: s.language, indent: -1}
}

func (s *sketch) readLine(line, heading string) {
	code := strings.TrimSpace(line)
	if quotes := strings.Count(code, `"""`); s.quoted || quotes > 0 {
		s.quoted = s.quoted != (quotes%2 == 1)
		return
	}
	if at := comment().FindStringSubmatchIndex(code); at != nil && !strings.HasSuffix(code[:at[0]], ":") {
		if at[0] > 0 {
			s.said = nil // The comment above was a heading for several fields.
		}
		code, s.said = code[:at[0]], append(s.said, strings.TrimSpace(xmlTag().ReplaceAllString(code[at[2]:at[3]], "")))
	}
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	switch parts := opening().FindStringSubmatch(code); {
	case code == "":
		return
	case strings.HasPrefix(code, "[") || strings.HasPrefix(code, "@") || strings.HasPrefix(code, "#["):
		s.marks = append(s.marks, code)
		return
	case parts != nil && (s.name == "" || s.indent < 0 || indent < s.indent):
		s.open(parts[1], parts[2], parts[3])
	case code == "{" && indent == 0 && s.name == "":
		s.close()
		s.name = heading
	case code == "{" || s.name == "":
	case indent == 0 || indent < s.indent:
		s.close()
	case s.indent < 0 || indent == s.indent:
		s.indent = indent
		s.readMember(code)
	}
	s.said, s.marks = nil, nil
}

func (s *sketch) open(keyword, name, rest string) {
	s.close()
	s.name = name
	s.isEnum = keyword == "enum" || strings.Contains(rest, "Enum") || strings.HasPrefix(rest, " =") && !strings.Contains(rest, "{")
	if _, members, inline := strings.Cut(rest, "{"); s.isEnum && inline {
		for code := range strings.SplitSeq(strings.Trim(members, " };"), ",") {
			s.readMember(strings.TrimSpace(code))
		}
	} else if s.isEnum {
		s.readMember(rest)
	}
}

func (s *sketch) readMember(code string) {
	if !s.isEnum {
		if declared, ok := s.readField(code); ok {
			s.record = append(s.record, declared)
		}
	} else if parts := member().FindStringSubmatch(code); parts != nil {
		s.values = append(s.values, cmp.Or(parts[2], parts[1]))
	} else {
		s.values = append(s.values, fields.Quoted(code)...)
	}
}

func (s *sketch) readField(code string) (declared fields.Declaration, ok bool) {
	marks := strings.Join(s.marks, " ") + " " + code
	required := demanded().MatchString(marks)
	if parts := nameThenType().FindStringSubmatch(code); parts != nil && (s.language == "go" || s.language == "prisma") {
		declared.Name, declared.Type, required = parts[1], parts[2], !strings.Contains(code, "omitempty")
	} else if parts := ormColumn().FindStringSubmatch(code); parts != nil {
		declared.Name, declared.Type = parts[1], parts[2]
	} else if parts := nameColonType().FindStringSubmatch(code); parts != nil && !strings.Contains(parts[3], "=>") {
		declared.Name, declared.Type = parts[1], parts[3]+parts[2]
		required = parts[4] == "" || strings.HasPrefix(parts[4], "Field(...")
	} else if parts := typeThenName().FindStringSubmatch(code); parts != nil && s.language != "python" {
		declared.Name, declared.Type, required = parts[3], parts[2], required || parts[1] != ""
	}
	if renamed := jsonName().FindStringSubmatch(marks); renamed != nil && declared.Name != "" {
		declared.Name = renamed[1]
	}
	hasDefault := defaulted().MatchString(strings.Replace(marks, declared.Name, "", 1))
	remarks := []string{choose(required, "required", ""), choose(hasDefault, "has a default", "")}
	note := func(lead string, match []string) {
		if match != nil {
			remarks = append(remarks, lead+match[1])
		}
	}
	note("min ", lowerLimit().FindStringSubmatch(marks))
	note("max ", upperLimit().FindStringSubmatch(marks))
	note("", description().FindStringSubmatch(marks))
	declared.Remarks = joinRemarks(append(remarks, strings.Join(strings.Fields(strings.Join(s.said, " ")), " "))...)
	return declared, declared.Name != "" && !strings.Contains(marks, `json:"-"`) && !strings.Contains(marks, "JsonIgnore]")
}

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
			depth--
			if depth < 0 {
				break
			}
		}
	}
	return definitions
}
