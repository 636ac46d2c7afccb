package migrations

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/syntax"
)

func namesOf(columns []column) string {
	return strings.Join(lists.Map(columns, func(c column) string { return c.name }), " ")
}

func TestRequiredColumns(t *testing.T) {
	for sql, want := range map[string]string{
		"ALTER TABLE t ADD a numeric(4, 2) NOT NULL, ADD b int, ADD COLUMN IF NOT EXISTS c int NOT NULL": "t.a t.c",
		"ALTER TABLE t ADD a int NOT NULL DEFAULT 0, ADD b serial NOT NULL":                              "",
		"ALTER TABLE t ADD a int CHECK (a IS NOT NULL OR b), ADD CONSTRAINT c NOT NULL a":                "",
		"CREATE TABLE t (a int NOT NULL); ALTER TABLE t ADD b int NOT NULL":                              "",
	} {
		if _, got := parseSQL(sql).findLosses(); namesOf(got) != want {
			t.Errorf("%s: got %v, want %q", sql, got, want)
		}
	}
}

func TestRequiredColumnsOfSchemaBuilders(t *testing.T) {
	for name, text := range map[string]string{
		"versions/1_a.py": "revision = '1'\ndown_revision = None\ndef upgrade():\n" +
			"  op.add_column('t', sa.Column('a', sa.Text, nullable=False))\n" +
			"  op.add_column('t', sa.Column('b', sa.Text, nullable=False, server_default=''))\n",
		"migrations/1_a.js": "exports.up = (knex) => knex.schema.alterTable('t', (t) => {\n  t.text('a').notNullable();\n" +
			"  t.text('b').notNullable().defaultTo('');\n  t.text('c').notNullable().alter();\n})\n",
	} {
		file := syntax.Parse(name, text)
		if !file.IsParsed() {
			t.Skip(file.Unavailable)
		}
		if got := namesOf(Scan(file).migration.required); got != "t.a" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
