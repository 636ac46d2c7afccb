package migrations

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

var requiredColumn = rules.Warning("migration.required-column", "A migration adds a required column with no default to an existing table.",
	"It fails on a table that has rows. Give the column a default, or add it as optional, fill it and then require it.")

// column is one that a migration adds, named with its table.
type column struct {
	name string
	line int
}

// What gives the rows that are there a value in a new column.
var fillers = []string{"DEFAULT", "GENERATED", "AS", "IDENTITY", "AUTO_INCREMENT", "AUTOINCREMENT", "SERIAL", "BIGSERIAL", "SMALLSERIAL"}

// add notes the column, if it is one, that the ADD at index gives to the altered table.
func (t *tracker) add(index int) {
	start := t.skip(index+1, "COLUMN")
	name, next := t.name(start)
	if !t.is(start, "IF") {
		t.made[t.altered+"."+name] = true
	}
	if t.altered == "" || t.made[t.altered] || t.is(index+1, notColumns...) {
		return
	}
	isRequired := false
	for depth := 0; !t.is(next, ";", "GO", "ADD") && (depth > 0 || !t.is(next, ",")); next++ {
		switch {
		case t.is(next, "("):
			depth++
		case t.is(next, ")"):
			depth--
		case depth > 0:
		case t.is(next, fillers...) && !t.is(next+1, "NULL") && !t.is(next-1, "SET"):
			return
		case t.is(next, "NOT") && t.is(next+1, "NULL"):
			isRequired = true
		}
	}
	if isRequired {
		t.required = append(t.required, column{t.altered + "." + name, t.at(index).line})
	}
}

// addRequired appends the SQL for a schema builder's call that adds such a column. The names are the table's and the column's.
func (s *script) addRequired(names []string, line int) {
	if len(names) > 1 {
		unquoted := strings.NewReplacer(`"`, "").Replace
		s.add(fmt.Sprintf(`ALTER TABLE "%s" ADD COLUMN "%s" NOT NULL`, unquoted(names[0]), unquoted(names[1])), line)
	}
}

func (j *judge) judgeRequired(m *migration) {
	before := j.before[m.path]
	for _, added := range m.required {
		isKnown := before != nil && slices.ContainsFunc(before.required, func(old column) bool { return old.name == added.name })
		if j.code.InScope(m.path) && !isKnown {
			j.pass.Report(requiredColumn, &pb.Finding{
				Location: at(m.path, added.line), Subjects: []string{added.name},
				Message: fmt.Sprintf("the migration adds the required column %s with no default, which fails if the table has rows", added.name),
				Remedy:  "give it a default, or add it as optional, fill it and then require it",
			})
		}
	}
}
