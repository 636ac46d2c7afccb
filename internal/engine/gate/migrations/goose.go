package migrations

import (
	"path"

	"github.com/specreferee/referee/internal/code/lang/golang"
	"github.com/specreferee/referee/internal/code/syntax"
)

func scanGoose(file *syntax.File) *migration {
	if file.IsTest || versionOf(file.Path) == "" {
		return nil
	}
	found := golang.ReadGoose(file)
	if found == nil {
		return nil
	}
	m := &migration{tool: goose, folder: path.Dir(file.Path), path: file.Path, version: versionOf(file.Path)}
	if found.IdleDownLine > 0 {
		m.lacksDown(found.IdleDownLine, "the down function undoes nothing", "make it undo the migration")
	}
	var up script
	for _, statement := range found.Up {
		up.add(statement.Text, statement.Line)
	}
	m.takeUp(&up)
	return m
}
