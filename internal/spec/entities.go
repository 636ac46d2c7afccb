package spec

import (
	"strings"
	"unicode/utf8"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
)

const (
	maxNameWords  = 5
	maxNameLength = 60
)

var (
	// notAnEntity is a label that is found among entities, and says more of one or of all.
	notAnEntity = lazy.Regexp(
		`(?i)^(?:notes?|n/a|none|important|example|(?:entity |key )?relationships?|relations|(?:key )?attributes|fields|properties|` +
			`purpose|description|constraints|validation(?: rules)?|lifecycle|` +
			`state transitions|behaviou?rs|(?:er )?diagram|注意?|备注|属性|屬性|关系|關係|関係|속성|관계)$`)
	entityGroup    = lazy.Regexp(`(?i)(?:entities|models|objects|types|structures)(?: ?\(.*)?:?$`)
	entityColumn   = lazy.Regexp(`(?i)entit|entid|concept|model|object|エンティティ|实体|實體|엔티티`)
	fieldColumn    = lazy.Regexp(`(?i)^(?:field|attribute|property|column|from|フィールド|字段|欄位|필드)`)
	nameSeparator  = lazy.Regexp(`[:：]| [–—-] |—`)
	entityPrefix   = lazy.Regexp(`^(?i:entity)(?: \d+)?[:：] *`)
	descriptionCut = " :：–—-"
)

// readEntities reads a section about entities. One that a spec calls its key
// entities is preferred to a data model, which mostly repeats it.
func (r *featureReader) readEntities() {
	var key, others []*section
	r.walk(func(s *section) bool {
		if s.topic != topicEntities {
			return true
		}
		s.walk(func(below *section) bool {
			isKey := below.ownTopic && below.topic == topicEntities && entityWord().MatchString(below.title.Plain)
			if isKey {
				key = append(key, below)
			}
			return !isKey
		})
		others = append(others, s)
		return false
	})
	for _, sections := range [][]*section{key, others} {
		if len(r.src.GetEntities()) > 0 {
			return
		}
		for _, s := range sections {
			r.readEntityGroup(s)
		}
	}
}

var entityWord = lazy.Regexp(`(?i)entit|entid|エンティティ|实体|實體|엔티티|엔터티|개체|сущности`)

func (r *featureReader) readEntityGroup(s *section) {
	r.readEntityBlocks(s)
	for _, child := range s.children {
		title := entityPrefix().ReplaceAllString(withoutNumbering(child.title.Plain), "")
		name, description := cutName(title)
		switch {
		case child.topic != topicEntities || namesSomething(child.title):
		case notAnEntity().MatchString(name) && !r.isNoteEntity(name, description):
			if entities := r.src.GetEntities(); child.isLabel() && len(entities) > 0 && !strings.Contains(strings.ToLower(name), "relation") {
				last := entities[len(entities)-1]
				last.Details = append(append(last.Details, child.title.Plain), markdown.Flatten(child.contents(isScenarioTitle))...)
			}
		case entityGroup().MatchString(title) || !isName(name) || listsEntities(child) || holdsOnlyHeadings(child):
			r.readEntityGroup(child)
		default:
			blocks := child.contents(isScenarioTitle)
			if description == "" && len(blocks) > 0 && blocks[0].Kind == markdown.Paragraph {
				description, blocks = blocks[0].Text.Plain, blocks[1:]
			}
			r.addEntity(child, child.Position, name, description).Details = markdown.Flatten(blocks)
		}
	}
}

var entityPhrase = lazy.Regexp(`^(?:Represents|Records|An?) `)

// listsEntities tells a group of entities from one entity over a list of its fields.
func listsEntities(s *section) bool {
	for _, block := range s.blocks {
		name, description := entityName(block)
		if name == "" || name == strings.ToLower(name) || !entityPhrase().MatchString(description) {
			return false
		}
	}
	return len(s.blocks) > 0
}

func (r *featureReader) readEntityBlocks(s *section) {
	var open *pb.Entity // An entity in a paragraph owns the lists and tables that follow it.
	for _, block := range lists.FlatMap(s.blocks, splitEntityLines) {
		name, description := labelOf(block)
		if notAnEntity().MatchString(name) && (block.Kind != markdown.Item || !r.isNoteEntity(name, description)) {
			name = ""
		}
		switch {
		case open != nil && (block.Kind != markdown.Paragraph || name == ""):
			open.Details = append(open.Details, linesOf(block)...)
		case block.Kind == markdown.Grid:
			r.readEntityTable(block, s)
		case name != "":
			entity := r.addEntity(s, block.Position, name, description)
			entity.Details = markdown.Flatten(block.Children)
			if block.Kind == markdown.Paragraph {
				open = entity
			}
		}
	}
}

// splitEntityLines parts a paragraph that has an entity on each line.
func splitEntityLines(block *markdown.Block) []*markdown.Block {
	if block.Kind != markdown.Paragraph {
		return []*markdown.Block{block}
	}
	return splitText(block, func(_, line markdown.Text) bool {
		return line.Lead() != "" && nameSeparator().MatchString(line.Plain[:min(len(line.Plain), len(line.Lead())+len(" — "))])
	})
}

// isNoteEntity tells the notes that a product keeps, on which its requirements act, from a remark on its entities.
func (r *featureReader) isNoteEntity(name, description string) bool {
	if !strings.EqualFold(name, "note") || r.hasSeenNote || entityWord().MatchString(description) {
		return false
	}
	r.hasSeenNote = true
	objects, _ := r.roles()
	return objects["note"]
}

// entityName gives no name for a block that declares no entity.
func entityName(block *markdown.Block) (name, description string) {
	if name, description = labelOf(block); notAnEntity().MatchString(name) {
		return "", ""
	}
	return name, description
}

func labelOf(block *markdown.Block) (name, description string) {
	text := block.Text.Plain
	if _, declares := parseDeclaration(block.Text); declares && startsWithID(text) {
		return "", ""
	}
	switch lead := block.Text.Lead(); {
	case lead != "":
		name, description = strings.TrimRight(lead, descriptionCut), strings.TrimLeft(text[len(lead):], descriptionCut)
	case block.Kind == markdown.Item:
		if name, description = cutName(text); !isName(name) {
			return "", ""
		}
	}
	return name, description
}

func cutName(text string) (name, description string) {
	if at := nameSeparator().FindStringIndex(text); at != nil {
		return strings.TrimSpace(text[:at[0]]), strings.TrimSpace(text[at[1]:])
	}
	return text, ""
}

// isName tells a name from a sentence.
func isName(text string) bool {
	text, _, _ = strings.Cut(text, " (")
	return text != "" && strings.Count(text, " ") < maxNameWords && utf8.RuneCountInString(text) <= maxNameLength &&
		!strings.HasSuffix(text, ".") && !strings.ContainsAny(text, "。，、")
}

func (r *featureReader) readEntityTable(table *markdown.Block, in *section) {
	header := table.Children[0].Texts()
	column := 0
	if len(header) > 1 && !entityColumn().MatchString(header[0]) &&
		(entityColumn().MatchString(header[1]) || metadataColumn().MatchString(header[0])) {
		column = 1
	}
	if fieldColumn().MatchString(header[column]) {
		return
	}
	var entity *pb.Entity
	for _, row := range table.Children[1:] {
		cells := row.Texts()
		if name := cells[column]; name != "" && (entity == nil || entity.GetName() != strings.Trim(name, "`")) {
			entity = r.addEntity(in, row.Position, name, "")
		}
		for i := column + 1; entity != nil && i < len(cells); i++ {
			switch {
			case cells[i] == "":
			case i == column+1 && entity.GetDescription() == "":
				entity.Description = cells[i]
			default:
				entity.Details = append(entity.Details, header[i]+": "+cells[i])
			}
		}
	}
}

func (r *featureReader) addEntity(in *section, at markdown.Position, name, description string) *pb.Entity {
	in.read = true
	entity := &pb.Entity{Name: strings.ReplaceAll(name, "`", ""), Description: description, Location: at.In(r.src.GetPath())}
	r.src.Entities = append(r.src.Entities, entity)
	return entity
}

func holdsOnlyHeadings(s *section) bool {
	return len(s.blocks) == 0 && len(s.children) > 0 && !s.children[len(s.children)-1].isLabel()
}
