package migrations

import (
	"slices"
	"strings"
)

// loss is a statement that destroys data.
type loss struct {
	line int
	// what completes "the migration ...", as in "drops the table orders".
	what  string
	table string
	// rebuilt says that a copy of the dropped table takes its place.
	rebuilt bool
}

// tracker follows what a script does to its tables.
type tracker struct {
	*script
	losses []loss
	// required holds the columns that old rows have no value for.
	required []column
	// made holds the tables and columns that the script itself has made.
	made map[string]bool
	// copied holds the tables whose rows went into another.
	copied map[string]bool
	// renamed holds the names that the script has given to tables.
	renamed map[string]bool
	// dropped gives the index in losses of each table's drop.
	dropped map[string]int

	// The rest is about the current statement.
	altered string
	copying bool
}

// What ALTER TABLE can drop or add that is not a column.
var notColumns = []string{
	"CONSTRAINT", "INDEX", "KEY", "PRIMARY", "FOREIGN", "UNIQUE", "CHECK", "DEFAULT", "NOT", "IDENTITY",
	"EXPRESSION", "SYSTEM", "PERIOD", "PROJECTION", "STATISTICS",
}

// findLosses lists the statements that destroy data which was there before the script, and the columns that such data lacks.
func (s *script) findLosses() ([]loss, []column) {
	t := &tracker{script: s, made: map[string]bool{}, copied: map[string]bool{}, renamed: map[string]bool{}, dropped: map[string]int{}}
	for index := 0; index < len(*s); index++ {
		index = t.step(index)
	}
	return slices.DeleteFunc(t.losses, func(l loss) bool { return l.what == "" }), t.required
}

// step acts on the token at index, and gives the last index that it used up.
func (t *tracker) step(index int) int {
	switch t.at(index).word {
	case ";", "GO":
		t.altered, t.copying = "", false
	case "GRANT", "REVOKE":
		return t.endOfDefinition(index)
	case "CREATE":
		return t.create(index)
	case "INSERT":
		t.copying = true
	case "FROM", "JOIN":
		if table, _ := t.name(index + 1); t.copying {
			t.copied[table] = true
		}
	case "ALTER":
		return t.alter(index)
	case "ADD":
		t.add(index)
	case "RENAME":
		t.rename(index)
	case "DROP":
		t.drop(index)
	case "TRUNCATE":
		if t.is(index-1, ";", "GO", "BEGIN", "THEN", "ELSE", "LOOP") || t.is(index+1, "TABLE") {
			t.eachName(t.skip(index+1, "TABLE"), func(table string) { t.lose(index, "truncates the table ", table) })
		}
	case "DELETE":
		if table, next := t.name(index + 2); t.is(index+1, "FROM") && !t.hasCondition(next) {
			t.lose(index, "deletes every row of ", table)
		}
	}
	return index
}

func (t *tracker) lose(index int, verb, name string) {
	table, _, _ := strings.Cut(name, ".")
	if !t.made[name] && !t.made[table] {
		t.losses = append(t.losses, loss{line: t.at(index).line, what: verb + name, table: strings.Clone(table)})
	}
}

func (t *tracker) eachName(index int, visit func(name string)) {
	for more := true; more; index++ {
		var name string
		name, index = t.name(index)
		visit(name)
		more = t.is(index, ",")
	}
}

func (t *tracker) create(index int) int {
	kind := t.skip(index+1, "OR", "REPLACE", "ALTER", "GLOBAL", "LOCAL", "TEMP", "TEMPORARY", "UNLOGGED", "VIRTUAL", "CONSTRAINT")
	if t.is(kind, "DEFINER", "TRIGGER", "FUNCTION", "PROCEDURE", "RULE", "EVENT") {
		return t.endOfDefinition(index)
	}
	if t.is(kind, "TABLE") {
		table, _ := t.name(kind + 1)
		t.made[table], t.copying = true, true
		t.restore(table)
	}
	return index
}

// endOfDefinition passes over a statement, such as a trigger, whose words do not run now.
func (t *tracker) endOfDefinition(index int) int {
	for depth := 0; index < len(*t.script); index++ {
		switch {
		case t.is(index, "BEGIN", "CASE") && !t.is(index-1, "END"):
			depth++
		case t.is(index, "END") && !t.is(index+1, "IF", "LOOP", "WHILE", "REPEAT"):
			if depth--; depth == 0 && !t.is(index+1, "CASE") && t.is(index+1, "$", "/") {
				return index // MySQL's DELIMITER has replaced the semicolon.
			}
		case t.is(index, ";", "GO") && depth <= 0:
			return index - 1
		}
	}
	return index
}

func (t *tracker) alter(index int) int {
	switch {
	case t.is(index+1, "PUBLICATION", "EXTENSION"):
		return t.endOfDefinition(index)
	case t.is(index+1, "TABLE"):
		t.altered, _ = t.name(index + 2)
	}
	return index
}

func (t *tracker) rename(index int) {
	if t.is(index+1, "TO") && t.altered != "" {
		to, _ := t.name(index + 2)
		t.move(t.altered, to)
	}
	for next := index + 1; t.is(next, "TABLE", ","); {
		from, after := t.name(next + 1)
		var to string
		to, next = t.name(after + 1)
		t.move(from, to)
	}
}

func (t *tracker) move(from, to string) {
	t.forgive(from)
	t.made[to], t.made[from] = t.made[from] && !t.copied[to], false
	t.renamed[to] = true
	t.copied[to] = t.copied[to] || t.copied[from]
	t.restore(to)
}

// restore notes that a table is back after its rows were copied and it was dropped.
func (t *tracker) restore(table string) {
	if index, found := t.dropped[table]; found && t.copied[table] {
		t.losses[index].rebuilt, t.made[table] = true, false
	}
}

// forgive withdraws the drop that only cleared the way for a scratch table.
func (t *tracker) forgive(table string) {
	if index, found := t.dropped[table]; found && t.made[table] {
		t.losses[index].what = ""
	}
}

func (t *tracker) drop(index int) {
	switch name, next := t.name(index + 2); {
	case t.is(index+1, "TABLE"):
		t.eachName(index+2, func(table string) { t.dropTable(index, table) })
	case t.is(index+1, "DATABASE"), t.is(index+1, "SCHEMA") && t.is(next, "CASCADE"):
		t.lose(index, "drops every table of ", name)
	case t.altered == "", t.is(index+1, notColumns...), t.is(index+1, "VIEW", "TRIGGER", "PROCEDURE") && !t.is(index+2, ";", ","):
	case t.is(index+1, "PARTITION"):
		t.lose(index, "drops a partition of ", t.altered)
	default:
		column, _ := t.name(t.skip(index+1, "COLUMN", "("))
		t.lose(index, "drops the column ", t.altered+"."+column)
	}
}

func (t *tracker) dropTable(index int, table string) {
	if t.made[table] || strings.HasPrefix(table, "#") {
		t.forgive(table)
		return
	}
	t.dropped[table] = len(t.losses)
	t.lose(index, "drops the table ", table)
	// The other order of a rebuild: rename the old table, make the new one, copy, drop.
	t.losses[t.dropped[table]].rebuilt = t.copied[table] && t.renamed[table]
}

// hasCondition reports whether the DELETE whose table ends before index picks its rows.
func (t *tracker) hasCondition(index int) bool {
	for depth := 0; depth >= 0 && !t.is(index, ";", "GO", "DELETE", "UPDATE", "INSERT"); index++ {
		switch {
		case t.is(index, "("):
			depth++
		case t.is(index, ")"):
			depth--
		case depth == 0 && t.is(index, "WHERE", "JOIN"):
			return !t.is(t.skip(index+1, "TRUE", "1", "="), ";")
		}
	}
	return false
}
