package cache_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/base/cache"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(store *cache.Store, key string) string {
	value, _ := store.Load(key, time.Hour)
	return string(value)
}

// save gives the file that it makes.
func save(store *cache.Store, key, value string) string {
	before, _ := filepath.Glob(filepath.Join(store.Folder, "*"))
	store.Save(map[string][]byte{key: []byte(value)})
	after, _ := filepath.Glob(filepath.Join(store.Folder, "*"))
	return append(slices.DeleteFunc(after, func(file string) bool { return slices.Contains(before, file) }), "")[0]
}

func TestAnEntryIsPrivateAndAges(t *testing.T) {
	testenv.Cache(t)
	file := save(cache.Open(), "key", "hunter2hunter2")
	store := cache.Open()
	if load(store, "key") != "hunter2hunter2" || load(store, "other") != "" {
		t.Error("an entry must be found by its key alone")
	}
	if _, found := store.Load("key", -1); found {
		t.Error("an old entry is found")
	}
	if content, _ := os.ReadFile(file); len(content) == 0 || bytes.Contains(content, []byte("hunter2")) {
		t.Errorf("the file holds %q", content)
	}
	for _, name := range []string{file, store.Folder, filepath.Join(store.Folder, "secret")} {
		if info, err := os.Stat(name); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("others may read %s: %v", name, err)
		}
	}
}

func TestDamageIsAMissAndIsMended(t *testing.T) {
	for name, damage := range map[string]func(folder, entry, other string) error{
		"cut short": func(_, entry, _ string) error { return os.Truncate(entry, 5) },
		"one bit": func(_, entry, _ string) error {
			content, _ := os.ReadFile(entry)
			content[len(content)/2] ^= 1
			return os.WriteFile(entry, content, 0o600)
		},
		"another key's entry": func(_, entry, other string) error { return os.Rename(other, entry) },
		"a folder for an entry": func(_, entry, _ string) error {
			_ = os.Remove(entry)
			return os.MkdirAll(filepath.Join(entry, "inner"), 0o700)
		},
		"the secret":     func(folder, _, _ string) error { return os.Truncate(filepath.Join(folder, "secret"), 1) },
		"open to others": func(folder, _, _ string) error { return os.Chmod(folder, 0o777) },
		"a file for the folder": func(folder, _, _ string) error {
			_ = os.RemoveAll(folder)
			return os.WriteFile(folder, nil, 0o600)
		},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.Cache(t)
			store := cache.Open()
			must(t, damage(store.Folder, save(store, "key", "FAIL"), save(store, "other", "PASS")))
			if store = cache.Open(); load(store, "key") != "" {
				t.Error("the damaged entry is found")
			}
			if save(store, "key", "again"); load(cache.Open(), "key") != "again" {
				t.Error("it is not mended")
			}
		})
	}
}

func TestThereMayBeNoCache(t *testing.T) {
	for _, folder := range []string{cache.Off, filepath.Join(testenv.NewTree(t, "file", "").Dir, "file", "cache")} {
		if t.Setenv(cache.FolderVariable, folder); cache.Open() != nil {
			t.Errorf("%s gives a cache", folder)
		}
	}
}

func TestWhatWasUsedLongestAgoIsEvicted(t *testing.T) {
	own := filepath.Join(testenv.Cache(t), "notes.txt")
	must(t, os.WriteFile(own, make([]byte, 2<<20), 0o600))
	t.Setenv(cache.LimitVariable, "1")
	store, third := cache.Open(), string(make([]byte, 300<<10))
	for i, key := range []string{"a", "b", "c"} {
		then := time.Now().Add(time.Duration(i-5) * time.Minute)
		must(t, os.Chtimes(save(store, key, third), then, then))
	}
	load(store, "a")
	save(store, "d", third)
	save(store, "too large", string(make([]byte, 2<<20)))
	kept := slices.DeleteFunc([]string{"a", "b", "c", "d", "too large"}, func(key string) bool { return load(store, key) == "" })
	if _, err := os.Stat(own); err != nil || fmt.Sprint(kept) != "[a c d]" {
		t.Errorf("kept %v; the user's own file: %v", kept, err)
	}
}

func TestRunsSideBySideReadOnlyWholeEntries(t *testing.T) {
	testenv.Cache(t)
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() {
			store := cache.Open()
			for range 10 {
				store.Save(map[string][]byte{"key": bytes.Repeat([]byte{byte(i)}, 5000)})
				if value, found := store.Load("key", time.Hour); found && bytes.Count(value, value[:1]) != 5000 {
					t.Error("an entry is mixed")
				}
			}
		})
	}
	runs.Wait()
}
