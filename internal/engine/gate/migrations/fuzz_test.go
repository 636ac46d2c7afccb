package migrations

import (
	"reflect"
	"strings"
	"testing"
)

// FuzzMigration drives the readers of SQL and of Ruby.
func FuzzMigration(f *testing.F) {
	f.Add("-- +goose Up\nALTER TABLE a DROP COLUMN b; /* c */ DELETE FROM \"a\" WHERE 1=1;\n-- +goose Down\nSELECT 1;\n")
	f.Add("DO $x$ BEGIN EXECUTE 'TRUNCATE a, [b]'; END $x$;\nCREATE TABLE n AS SELECT * FROM o; DROP TABLE o; RENAME TABLE n TO o;\n")
	f.Add("class A < ActiveRecord::Migration[7.0]\n  def change\n    remove_column :a,\n" +
		" :b\n    execute <<~SQL\n      DROP TABLE a\n    SQL\n  end\nend\n")
	f.Add("execute <<A + <<B")
	f.Fuzz(func(t *testing.T, text string) {
		find := func() []*migration {
			r := &reader{read: func(string) (string, error) { return text, nil }}
			found, err := r.find(t.Context(), []string{"migrations/1_a.sql", "m/2_a.up.sql", "m/2_a.down.sql", "db/migrate/3_a.rb"})
			if err != nil {
				t.Fatal(err)
			}
			return found
		}
		found := find()
		if len(found) != 3 || !reflect.DeepEqual(found, find()) {
			t.Errorf("got %d migrations, or others the second time", len(found))
		}
		for _, m := range found {
			for _, lost := range m.losses {
				if lost.line < 1 || lost.line > strings.Count(text, "\n")+1 {
					t.Errorf("%s %s at line %d", m.path, lost.what, lost.line)
				}
			}
		}
	})
}
