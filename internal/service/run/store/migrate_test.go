package store

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func testFirstMigrationAtOnce(t database) {
	fixture{t: t.T}.race(6, nil, func(int) error {
		s, err := Open(t.Context(), t.address)
		if err != nil {
			return err
		}
		return s.Close()
	})
	f := t.open()
	files, _ := migrations.ReadDir("migrations")
	equal(t, "versions", f.rows("referee_schema"), len(files))
	f.start()
}

func testReopen(t database) {
	f := t.open()
	id := f.start()
	f.expect(f.Append(f.ctx, 1, progress(id, 1, "kept")), nil)
	f.expect(f.Close(), nil)
	if f.Ping(f.ctx) == nil {
		t.Error("a closed database answers")
	}
	f = t.open()
	f.expect(f.Ping(f.ctx), nil)
	f.expect(f.Append(f.ctx, 1, completed(id, 2)), nil)
	equal(t, "the first event", f.history(id)[0].GetProgress().GetMessage(), "kept")
}

// goDown runs the ways down until the schema has a version.
func (f fixture) goDown(version int) {
	files, _ := migrations.ReadDir("migrations")
	for _, up := range slices.Backward(files[version:]) {
		down, err := os.ReadFile(filepath.Join("migrations", strings.Replace(up.Name(), ".up.", ".down.", 1)))
		f.expect(err, nil)
		f.exec(string(down))
	}
}

func testWayDown(t database) {
	f := t.open()
	f.start()
	f.goDown(0)
	equal(t, "versions", f.rows("referee_schema"), 0)
	// The way up would fail on anything that was left.
	equal(t, "runs", t.open().rows("referee_runs"), 0)
}

func testNewerRelease(t database) {
	f := t.open()
	f.start()
	// Each of these is something that opening would otherwise put back.
	f.exec("INSERT INTO referee_schema (version) VALUES (999); DROP TABLE river_migration; DROP TABLE river_job")
	if f.path != "" {
		f.exec("PRAGMA journal_mode = DELETE")
	}
	contents := func() string {
		if f.path != "" {
			file, err := os.ReadFile(f.path)
			f.expect(err, nil)
			return string(file)
		}
		var tables string
		f.expect(f.db.QueryRowContext(f.ctx,
			`SELECT string_agg(table_name || query_to_xml('TABLE ' || table_name, true, false, '')::text, '' ORDER BY table_name)
			FROM information_schema.tables WHERE table_schema = 'public'`).Scan(&tables), nil)
		return tables
	}
	before := contents()
	_, err := Open(f.ctx, t.address)
	f.expect(err, ErrNewer)
	equal(t, "untouched", contents() == before, true)
}

func TestOpenRefuses(t *testing.T) {
	folder, text := t.TempDir(), bytes.Repeat([]byte("no database\n"), 100)
	notes := filepath.Join(folder, "notes.txt")
	if err := os.WriteFile(notes, text, 0o600); err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]string{
		notes:                                  "not a database",
		filepath.Join(notes, "runs.db"):        "notes.txt",
		t.TempDir():                            "unable to open",
		"mysql://me:hunter2@127.0.0.1/runs":    "not a mysql:// URL",
		"postgres://me:hunter2@127.0.0.1:port": "cannot be read",
	} {
		if _, err := Open(t.Context(), address); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gives %v, want %q", address, err, want)
		}
	}
	if after, _ := os.ReadFile(notes); !bytes.Equal(after, text) {
		t.Error("the file that is no database was changed")
	}
}

func TestSQLiteFilesArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such modes")
	}
	path := filepath.Join(t.TempDir(), "runs.db")
	database{t, path}.open().start()
	for _, name := range []string{path, path + "-wal"} {
		if info, err := os.Stat(name); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}
