// Package reports reads the standard files that test runners, linters and
// coverage tools write. Every path that it gives is a path of the code base.
package reports

import (
	"encoding/xml"
	"io"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/toolchain"
)

func asText(content []byte) (string, error) {
	return workspace.Text(&pb.Document{Path: "report", Content: &pb.Document_Data{Data: content}})
}

// DecodeXML reads a report as tools really write it: with a byte order mark,
// any declared encoding, and control characters from a test's output.
func DecodeXML(content []byte, into any) error {
	text, err := asText(content)
	if err != nil {
		return err
	}
	escapes := strings.NewReplacer("&#27;", "", "&#x1b;", "", "&#x1B;", "")
	decoder := xml.NewDecoder(strings.NewReader(escapes.Replace(strings.Map(dropControl, text))))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder.Decode(into)
}

func dropControl(r rune) rune {
	if r < ' ' && r != '\t' && r != '\n' && r != '\r' {
		return -1
	}
	return r
}

// Locator finds the files of the code base that a report means.
type Locator struct {
	project *toolchain.Project
	// byEnding holds the project's files under each ending of their paths.
	byEnding func() map[string][]string
	// byClass holds its Kotlin and C# files, whose names are free, under each class that they declare.
	byClass func() map[string][]declaringFile
}

// NewLocator makes a locator for the reports of a project.
func NewLocator(project *toolchain.Project) *Locator {
	return &Locator{project: project, byEnding: sync.OnceValue(func() map[string][]string {
		index := map[string][]string{}
		for _, name := range project.Files() {
			for ending, more := name, true; more; _, ending, more = strings.Cut(ending, "/") {
				index[ending] = append(index[ending], name)
			}
		}
		return index
	}), byClass: sync.OnceValue(func() map[string][]declaringFile { return indexClasses(project) })}
}

// File takes a file URL, an absolute path, one relative to the project or to
// the code base, or an ending that only one file has. It is empty for any other.
func (l *Locator) File(printed string) string {
	if address, err := url.Parse(printed); err == nil && address.Scheme == "file" {
		printed = address.Path
		if strings.Index(printed, ":") == len("/C") {
			printed = printed[1:]
		}
	}
	printed = strings.ReplaceAll(printed, `\`, "/")
	for _, from := range []string{l.project.Dir, "."} {
		if name := l.project.Code.Relative(from, printed); l.project.Code.Has(name) {
			return name
		}
	}
	if names := l.byEnding()[path.Clean(printed)]; len(names) == 1 {
		return names[0]
	}
	return ""
}

// Class gives the file of a dotted Java, Kotlin or Python name, such as shop.CartTest$Empty or tests.test_cart.TestEmpty.
func (l *Locator) Class(name string) string {
	name, _, _ = strings.Cut(name, "$")
	if file := l.Declaring(name, ""); path.Ext(file) == ".kt" {
		return file
	}
	for stem := strings.ReplaceAll(name, ".", "/"); stem != "." && stem != "/" && stem != ""; stem = path.Dir(stem) {
		for _, extension := range []string{".java", ".py", ".kt"} {
			if file := l.File(stem + extension); file != "" {
				return file
			}
		}
	}
	return ""
}

var placePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([\w.$]+)\.[^.()\n/]+\(([\w$]+\.\w+):(\d+)\)` + // A Java frame.
		`|File "([^"]+)", line (\d+)` +
		`|(?:\(|\bat )((?:file://)?/[^():\n]+\.\w+):(\d+)` + // An absolute path, which may hold spaces.
		`|((?:file://)?(?:\b[A-Za-z]:)?[^\s:()'"]+\.\w+):(\d+)`)
})

// Place finds where a failure's text points: its first place in the preferred
// file, or else its first in the code base.
func (l *Locator) Place(text, preferred string) (file string, line int) {
	for _, match := range placePattern().FindAllStringSubmatch(text, -1) {
		printed := match[4] + match[6] + match[8]
		if match[1] != "" {
			printed = path.Join(path.Dir(strings.ReplaceAll(match[1], ".", "/")), match[2])
		}
		found := l.File(printed)
		// A Kotlin file need not lie in its package's folder.
		if strings.HasSuffix("/"+preferred, "/"+printed) || path.Ext(preferred) == ".kt" && path.Base(preferred) == match[2] {
			found = preferred
		}
		number, _ := strconv.Atoi(match[3] + match[5] + match[7] + match[9])
		if found != "" && found == preferred {
			return found, number
		} else if found != "" && file == "" {
			file, line = found, number
		}
	}
	return file, line
}
