package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
)

// manual gives the text of the README and of each page, by its path in the checkout.
func manual(t *testing.T) map[string]string {
	t.Helper()
	checkout, pages := os.DirFS(testenv.Root()), map[string]string{}
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/*/*.md"} {
		names, _ := fs.Glob(checkout, pattern)
		if len(names) == 0 {
			t.Fatalf("no page matches %s", pattern)
		}
		for _, name := range names {
			text, err := fs.ReadFile(checkout, name)
			if err != nil {
				t.Fatal(err)
			}
			pages[name] = string(text)
		}
	}
	return pages
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, link := manual(t), regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	for name, text := range pages {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := name
			if match[1] != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(name), match[1]))
			}
			if _, err := os.Stat(testenv.Root(target)); err != nil || match[2] != "" && !slices.Contains(anchors(pages[target]), match[2]) {
				t.Errorf("%s: %s leads nowhere", name, match[0])
			}
		}
		if filepath.Dir(name) == "docs" && !strings.Contains(pages["README.md"], "]("+name+")") {
			t.Errorf("the README does not list %s", name)
		}
	}
}

func anchors(page string) (names []string) {
	signs := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(signs.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

// This reaches the commands in running text, and in the blocks that cannot be run.
func TestTheManualNamesOnlyFlagsThatExist(t *testing.T) {
	surface, err := os.ReadFile(testenv.Root("internal", "door", "cli", "testdata", "surface.txt"))
	if err != nil {
		t.Fatal(err)
	}
	command, flag := regexp.MustCompile("(?m)(?:^|[`(])referee ([a-z]+)([^`'\n#]*)"), regexp.MustCompile(` --[a-z-]+`)
	for name, text := range manual(t) {
		for _, line := range command.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", ""), -1) {
			for _, used := range flag.FindAllString(line[2], -1) {
				if !regexp.MustCompile(`(?m)^flag referee(?: ` + line[1] + `(?: \w+)?)?` + used + ` `).Match(surface) {
					t.Errorf("%s: referee %s has no%s", name, line[1], used)
				}
			}
		}
	}
}
