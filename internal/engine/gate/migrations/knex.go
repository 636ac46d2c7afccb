package migrations

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

func scanKnex(file *syntax.File) *migration {
	if !inMigrationFolder(file.Path) && versionOf(file.Path) == "" || strings.HasSuffix(file.Path, ".d.ts") {
		return nil
	}
	version, namesKnex := versionOf(file.Path), strings.Contains(strings.ToLower(file.Text), "knex")
	if !namesKnex && (version == "" || !inMigrationFolder(file.Path)) {
		return nil
	}
	p := newProgram(file.Root)
	up, down := p.resolve(p.names["up"]), p.resolve(p.names["down"])
	if up == nil && (version == "" || file.Root != nil && file.ErrorLine == 0) {
		return nil
	}
	m := newMigration(knex, file.Path, version)
	p.follow(up, p.knexCall)
	m.takeProgram(p)
	m.needsFunction("down()", up, down)
	return m
}

func (p *program) knexCall(call *syntax.Node) {
	line := cmp.Or(call.Part(syntax.Callee, syntax.Name), call).Line
	switch name, names := callName(call), p.texts(arguments(call)...); name {
	case "raw", "query":
		p.addSQL(argument(call, 0, ""))
	case "dropTimestamps":
		p.up.addCall("drop_columns", append(p.enclosingTable(call), "created_at", "updated_at"), line)
	case "dropColumn", "dropColumns":
		p.up.addCall("drop_columns", append(p.enclosingTable(call), names...), line)
	case "notNullable":
		p.knexRequired(call)
	case "truncate", "del", "delete":
		if table, whole := p.queriedTable(call); whole && name == "truncate" {
			p.up.addCall(name, append(names, table), line)
		} else if whole && table != unknownName {
			p.up.add(`DELETE FROM "`+table+`"`, line)
		}
	case "createTable", "renameTable", "dropTable", "dropTableIfExists", "removeColumn":
		p.up.addCall(name, names, line)
	}
}

// knexRequired reads the chain of calls around one, such as table.text("deck").notNullable().
func (p *program) knexRequired(call *syntax.Node) {
	for call.Parent.IsA(syntax.Member) && isCall(call.Parent.Parent) {
		call = call.Parent.Parent
	}
	for ; !text.OneOf(callName(call), "defaultTo", "alter", "increments", "bigIncrements"); call = receiverOf(call) {
		if !isCall(receiverOf(call)) {
			if table := p.enclosingTable(call); table != nil {
				p.up.addRequired(append(table, p.texts(argument(call, 0, ""))...), call.Line)
			}
			return
		}
	}
}

// enclosingTable names the table whose callback holds a call. It is empty outside one.
func (p *program) enclosingTable(call *syntax.Node) []string {
	for outer := call.Parent; outer != nil; outer = outer.Parent {
		if isCall(outer) && text.OneOf(callName(outer), "table", "alterTable") {
			return p.texts(argument(outer, 0, ""))
		}
	}
	return nil
}

// queriedTable reads the chain of calls around one, such as knex("orders").where(...).del().
func (p *program) queriedTable(call *syntax.Node) (table string, whole bool) {
	for call.Parent.IsA(syntax.Member) && isCall(call.Parent.Parent) {
		call = call.Parent.Parent
	}
	table = unknownName
	for ; isCall(call); call = receiverOf(call) {
		switch name := strings.ToLower(callName(call)); {
		case strings.Contains(name, "where"), strings.Contains(name, "join"), name == "modify":
			return "", false
		case name == "from", name == "table", receiverOf(call) == nil:
			table = p.text(argument(call, 0, ""), 0)
		}
	}
	return table, true
}
