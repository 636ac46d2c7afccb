package migrations

import (
	"fmt"
	"strings"
)

// unknownName stands for a table or column whose name is computed.
const unknownName = "?"

// addCall appends the SQL that a call of a schema builder stands for. Its names start with the table's.
func (s *script) addCall(call string, names []string, line int) {
	name := func(index int) string {
		if index >= len(names) {
			return `"` + unknownName + `"`
		}
		return `"` + strings.ReplaceAll(names[index], `"`, "") + `"`
	}
	switch strings.ToLower(strings.ReplaceAll(call, "_", "")) {
	case "createtable", "createmodel":
		if len(names) > 0 && names[0] != unknownName {
			s.add("CREATE TABLE "+name(0), line)
		}
	case "renametable":
		s.add(fmt.Sprintf("ALTER TABLE %s RENAME TO %s", name(0), name(1)), line)
	case "droptable", "droptableifexists", "dropjointable", "deletemodel":
		s.add("DROP TABLE "+name(0), line)
	case "dropcolumn", "removecolumn", "removefield", "removereference", "removebelongsto":
		s.add(fmt.Sprintf("ALTER TABLE %s DROP COLUMN %s", name(0), name(1)), line)
	case "dropcolumns", "removecolumns":
		for index := 1; index < max(2, len(names)); index++ {
			s.add(fmt.Sprintf("ALTER TABLE %s DROP COLUMN %s", name(0), name(index)), line)
		}
	case "truncate", "truncatetables":
		s.add("TRUNCATE "+name(0), line)
	}
}
