package migrations

import (
	"path"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

var alembicRevision = lazy.Regexp(`(?m)^down_revision\b`)

func scanPython(file *syntax.File) *migration {
	switch {
	case strings.Contains(file.Text, "down_revision") && alembicRevision().MatchString(file.Text):
		return scanAlembic(file)
	case inMigrationFolder(file.Path) && strings.Contains(file.Text, "class Migration(") && strings.Contains(file.Text, "django"):
		return scanDjango(file)
	}
	return nil
}

func scanAlembic(file *syntax.File) *migration {
	p := newProgram(file.Root)
	if p.names["revision"] == nil && file.Root != nil && file.ErrorLine == 0 {
		return nil
	}
	m := newMigration(alembic, file.Path, p.texts(p.names["revision"])[0])
	if before, _, found := strings.Cut(file.Path, "/versions/"); found {
		m.folder = before + "/versions"
	}
	m.parents = lists.Map(p.texts(p.names["down_revision"]), func(parent string) reference { return reference{version: parent} })
	up, down := p.names["upgrade"], p.names["downgrade"]
	p.follow(up, p.pythonCall)
	m.takeProgram(p)
	if len(m.parents) < 2 {
		m.needsFunction("downgrade()", up, down)
	}
	return m
}

// needsFunction notes a down function that is missing or idle, unless the up function is idle too.
func (m *migration) needsFunction(name string, up, down *syntax.Node) {
	switch {
	case !works(up) || works(down):
	case down == nil:
		m.lacksDown(up.Line, "the migration has no "+name, "add "+name+", and make it undo the migration")
	default:
		m.lacksDown(down.Line, name+" undoes nothing", "make it undo the migration")
	}
}

var (
	wholeModel = lazy.Regexp(`^(\w+)\.objects(?:\.using\([^()]*\))?\.all\(\)$|\.query\((\w+)\)$`)
	wholeTable = lazy.Regexp(`^(?:(\w+)\.delete\(\)|(?:\w+\.)?delete\((\w+)\))$`)
)

func (p *program) pythonCall(call *syntax.Node) {
	switch name := callName(call); name {
	case "execute", "exec_driver_sql":
		statement := argument(call, 0, "sqltext")
		if match := wholeTable().FindStringSubmatch(statement.String()); match != nil {
			p.up.add("DELETE FROM "+match[1]+match[2], call.Line)
		}
		p.addSQL(statement)
	case "delete":
		if match := wholeModel().FindStringSubmatch(receiverOf(call).String()); match != nil {
			p.up.add("DELETE FROM "+match[1]+match[2], call.Line)
		}
	case "drop_column":
		names := p.texts(argument(call, 0, "table_name"), argument(call, 1, "column_name"))
		if batch := enclosingBatch(call); batch != nil {
			names = p.texts(argument(batch, 0, "table_name"), argument(call, 0, "column_name"))
		}
		p.up.addCall(name, names, call.Line)
	case "add_column":
		table, added := argument(call, 0, "table_name"), argument(call, 1, "column")
		if batch := enclosingBatch(call); batch != nil {
			table, added = argument(batch, 0, "table_name"), argument(call, 0, "column")
		}
		if strings.Contains(added.String(), "nullable=False") && !text.ContainsAny(added.String(), "server_default", "Identity(", "Computed(") {
			p.up.addRequired(p.texts(table, argument(added, 0, "name")), call.Line)
		}
	case "create_table", "drop_table", "rename_table":
		p.up.addCall(name, p.texts(argument(call, 0, "table_name"), argument(call, 1, "new_table_name")), call.Line)
	}
}

// enclosingBatch gives the batch_alter_table call on whose result a call is made.
func enclosingBatch(call *syntax.Node) *syntax.Node {
	for outer := call.Parent; outer != nil; outer = outer.Parent {
		opened := outer.Part(syntax.Start).At(0).Part(syntax.Value)
		if callName(opened.At(0)) == "batch_alter_table" && opened.Part(syntax.Target).String() == receiverOf(call).String() {
			return opened.At(0)
		}
	}
	return nil
}

func scanDjango(file *syntax.File) *migration {
	p := newProgram(file.Root)
	m := newMigration(django, file.Path, strings.TrimSuffix(path.Base(file.Path), ".py"))
	m.parents, m.replaces = p.references("dependencies"), p.references("replaces")
	file.Root.Walk(func(node *syntax.Node) bool {
		if isCall(node) {
			p.djangoOperation(m, node)
		}
		return !node.IsA(syntax.NamedArgument) || node.Part(syntax.Key).String() != "state_operations"
	})
	m.takeProgram(p)
	return m
}

func (p *program) references(name string) []reference {
	var references []reference
	for _, element := range p.names[name].All() {
		if pair := p.texts(element); len(pair) == 2 {
			references = append(references, reference{pair[0], pair[1]})
		}
	}
	return references
}

func (p *program) djangoOperation(m *migration, call *syntax.Node) {
	needsReverse := func(keyword string) {
		if reverse := argument(call, 1, keyword); reverse == nil || reverse.IsA(syntax.Null) {
			name := strings.Clone(callName(call))
			m.lacksReverse(call.Line, name, "pass "+keyword+"; use "+name+".noop if there is nothing to undo")
		}
	}
	switch name := callName(call); name {
	case "RunSQL":
		p.addSQL(argument(call, 0, "sql"))
		needsReverse("reverse_sql")
	case "RunPython":
		p.follow(p.resolve(argument(call, 0, "code")), p.pythonCall)
		needsReverse("reverse_code")
	case "CreateModel", "DeleteModel":
		p.up.addCall(name, p.texts(argument(call, 0, "name")), call.Line)
	case "RemoveField":
		p.up.addCall(name, p.texts(argument(call, 0, "model_name"), argument(call, 1, "name")), call.Line)
	}
}
