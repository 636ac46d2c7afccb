package migrations

import (
	"strings"
	"testing"
)

func TestLosses(t *testing.T) {
	for sql, want := range map[string]string{
		`drop table if exists shop."Orders", [dbo].[carts] cascade`: "drops the table orders; " +
			"drops the table carts",
		"ALTER TABLE ONLY t DROP c, DROP COLUMN IF EXISTS `key`": "drops the column t.c; " +
			"drops the column t.key",
		"TRUNCATE a, b; TRUNCATE TABLE c; SELECT TRUNCATE(1.5, 0)": "truncates the table a; " +
			"truncates the table b; truncates the table c",
		"DELETE FROM a; DELETE FROM b WHERE 1 = 1; " +
			"UPDATE c SET d = 1": "deletes every row of a; deletes every row of b",
		"WITH gone AS (DELETE FROM a RETURNING id) SELECT 1 WHERE b": "deletes every row of a",
		"DROP SCHEMA s CASCADE; " +
			"ALTER TABLE t DROP PARTITION p": "drops every table of s; drops a partition of t",
		"DO $$ BEGIN IF x THEN EXECUTE 'DROP TABLE a'; END IF; END $$":                                             "drops the table a",
		`SELECT 'c:\'; DROP TABLE a; SELECT 'b'`:                                                                   "drops the table a",
		`SELECT 'it\'s'; DROP TABLE a; SELECT 'it\'s'`:                                                             "drops the table a",
		"/* see db/*.sql */ DROP TABLE a; /* b */":                                                                 "drops the table a",
		"DROP TABLE IF EXISTS a; CREATE TABLE a (id int)":                                                          "drops the table a",
		"INSERT INTO b SELECT * FROM a; DROP TABLE a":                                                              "drops the table a",
		"CREATE TABLE n (i int); DROP TABLE a; ALTER TABLE n RENAME TO a":                                          "drops the table a",
		"CREATE TRIGGER g AFTER DELETE ON a BEGIN SELECT CASE WHEN 1 THEN 2 END; DELETE FROM b; END; DROP TABLE c": "drops the table c",

		"DROP TABLE IF EXISTS n; CREATE TABLE n (i int); INSERT INTO n SELECT i FROM a; DROP TABLE a; ALTER TABLE n RENAME TO a":    "rebuilds a",
		"ALTER TABLE a RENAME TO o; CREATE TABLE a (i int); INSERT INTO a SELECT i FROM o; DROP TABLE o":                            "rebuilds o",
		"CREATE TABLE n LIKE a; INSERT INTO n SELECT * FROM a; RENAME TABLE a TO o, n TO a; DROP TABLE o":                           "rebuilds o",
		"CREATE TEMP TABLE k AS SELECT * FROM a; DROP TABLE a; CREATE TABLE a (i int); INSERT INTO a SELECT * FROM k; DROP TABLE k": "rebuilds a",

		"-- DROP TABLE a\n# DROP TABLE b\n/* x /* y */ DROP TABLE c */ SELECT 'DROP TABLE d', \"drop table e\", $q$ TRUNCATE f $q$":    "",
		"CREATE FUNCTION f() RETURNS void AS $$ BEGIN DELETE FROM a; END $$ LANGUAGE plpgsql":                                          "",
		"ALTER TABLE t DROP CONSTRAINT c, ALTER d DROP DEFAULT, ALTER e DROP NOT NULL, DROP FOREIGN KEY f; DROP INDEX i; DROP VIEW v":  "",
		"CREATE TABLE a (b int REFERENCES c ON DELETE CASCADE, truncate bool); GRANT DELETE, TRUNCATE ON c TO d; REVOKE DELETE FROM e": "",
		"CREATE TEMPORARY TABLE s (i int) ON COMMIT DROP; TRUNCATE s; DROP TABLE s; ALTER PUBLICATION p DROP TABLE t":                  "",
		"ALTER TABLE t ADD COLUMN scratch int; ALTER TABLE t DROP COLUMN scratch; DELETE FROM t WHERE id IN (SELECT 1)":                "",
	} {
		var got []string
		losses, _ := parseSQL(sql).findLosses()
		for _, lost := range losses {
			if lost.rebuilt {
				lost.what = "rebuilds " + lost.table
			}
			got = append(got, lost.what)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s\n got %q\nwant %q", sql, got, want)
		}
		for size := range sql {
			parseSQL(sql[:size]).findLosses() // A file that is cut short must not panic.
		}
	}
}
