package migrations

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
)

var (
	flywayName  = lazy.Regexp(`^(?:([VU])(\d+(?:[._]\d+)*)(?:__.*)?|R__.*)\.(?:[sS][qQ][lL]|java)$`)
	sectionMark = lazy.Regexp(`(?im)^[ \t]*--[ \t]*(?:(\+goose[ \t]+|migrate:|\+migrate[ \t]+)(up|down)\b|(up|down)(?: migration)?[ \t\r]*$)`)
)

// reader finds the migrations that no parser of the gate sees: those in SQL and Ruby.
type reader struct {
	read func(name string) (string, error)
	// hasOwnRunner says that the project applies up files with code of its own.
	hasOwnRunner bool

	names  map[string]bool
	found  []*migration
	halves []half
	// doubtful holds the numbered files that could not be read, which are migrations only among others.
	doubtful []*migration
	// undone holds the Flyway undo files, by folder and version.
	undone map[string]string
}

func (r *reader) find(ctx context.Context, names []string) ([]*migration, error) {
	r.names, r.undone = lists.Set(names), map[string]string{}
	for _, name := range names {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r.take(name)
	}
	r.pairHalves()
	r.settleFolders()
	return r.found, nil
}

func (r *reader) take(name string) {
	folder, base, extension := path.Dir(name), path.Base(name), strings.ToLower(path.Ext(name))
	switch {
	case extension == ".rb" && versionOf(base) != "":
		m := &migration{tool: rails, folder: folder, path: name, version: versionOf(base)}
		if text := r.text(m, name); strings.Contains(text, "ActiveRecord::Migration") || strings.HasSuffix(folder, "db/migrate") {
			readRails(m, text)
			r.found = append(r.found, m)
		}
	case extension != ".sql" && extension != ".java":
	case flywayName().MatchString(base) && (strings.Contains(base, "__") || inMigrationFolder(name)):
		r.takeFlyway(name)
	case extension != ".sql":
	case base == "migration.sql" && versionOf(folder) != "":
		m := &migration{tool: prisma, folder: path.Dir(folder), path: name, version: versionOf(folder)}
		m.forwardOnly = !r.names[folder+"/down.sql"]
		r.addWhole(m)
	case r.takeHalf(name):
	case versionOf(base) != "":
		r.takeNumbered(name)
	}
}

func (r *reader) text(m *migration, name string) string {
	text, err := r.read(name)
	if err != nil {
		m.unreadable = strings.TrimPrefix(err.Error(), m.path+": ")
	}
	return strings.ReplaceAll(text, "\u00a0", " ")
}

// addWhole adds a migration whose whole file is the way up.
func (r *reader) addWhole(m *migration) *script {
	up := parseSQL(r.text(m, m.path))
	m.takeUp(up)
	r.found = append(r.found, m)
	return up
}

func (r *reader) takeFlyway(name string) {
	match := flywayName().FindStringSubmatch(path.Base(name))
	m := newMigration(flyway, name, strings.ReplaceAll(match[2], "_", "."))
	m.forwardOnly = m.version != ""
	switch {
	case match[1] == "U":
		r.undone[m.folder+"/"+sortKey(m.version)] = name
	case path.Ext(name) == ".java":
		r.found = append(r.found, m)
	default:
		r.addWhole(m)
	}
}

// takeNumbered reads a file that may hold both ways, in marked sections.
func (r *reader) takeNumbered(name string) {
	m := newMigration(plainSQL, name, versionOf(name))
	text := r.text(m, name)
	marks, offsets := findMarks(text)
	m.tool = toolOfMarks(marks)
	var up, down script
	section, start, line, downLine := &up, 0, 1, 0

	for index, offset := range offsets {
		if m.tool != sectioned && marks[index][1] == "" {
			continue
		}
		section.add(text[start:offset], line)
		line += strings.Count(text[start:offset], "\n")
		section, start = &up, offset
		if strings.EqualFold(marks[index][2]+marks[index][3], "down") {
			section, downLine = &down, line
		}
	}
	section.add(text[start:], line)
	m.takeUp(&up)
	switch {
	case m.tool == plainSQL:
		m.forwardOnly = m.unreadable == ""
	case up.isEmpty() || !down.isEmpty():
	case downLine == 0:
		m.lacksDown(0, "the migration has no down section", "add a down section that undoes the up section")
	default:
		m.lacksDown(downLine, "the down section holds no statement", "write the statements that undo the up section")
	}
	if m.tool == goose || m.tool == dbmate || inMigrationFolder(name) {
		r.found = append(r.found, m)
	} else if m.unreadable != "" {
		r.doubtful = append(r.doubtful, m)
	}
}

// findMarks gives the matches of sectionMark, and where their lines start. It spares the expression the lines that are no comment.
func findMarks(text string) (marks [][]string, offsets []int) {
	offset := 0
	for line := range strings.Lines(text) {
		if words := strings.TrimLeft(line, " \t"); strings.HasPrefix(words, "--") {
			if mark := sectionMark().FindStringSubmatch(words); mark != nil {
				marks, offsets = append(marks, mark), append(offsets, offset)
			}
		}
		offset += len(line)
	}
	return marks, offsets
}

// toolOfMarks tells a file's tool. A bare "-- Up" or "-- Down" marks a section only if the file has both.
func toolOfMarks(marks [][]string) string {
	bare := map[string]bool{}
	for _, mark := range marks {
		switch prefix := strings.ToLower(strings.TrimSpace(mark[1])); prefix {
		case "+goose":
			return goose
		case "migrate:":
			return dbmate
		case "+migrate":
			return sectioned
		}
		bare[strings.ToLower(mark[3])] = true
	}
	if len(bare) == 2 {
		return sectioned
	}
	return plainSQL
}

// settleFolders applies what only the rest of a folder tells about a migration.
func (r *reader) settleFolders() {
	marked := map[string]string{}
	for _, m := range r.found {
		if m.tool == goose || m.tool == dbmate {
			marked[m.folder] = m.tool
		}
	}
	for _, m := range r.found {
		if tool := marked[m.folder]; tool != "" && m.tool == plainSQL && m.unreadable == "" {
			m.tool, m.forwardOnly = tool, false
			m.lacksDown(0, fmt.Sprintf("the migration has no up and down sections, which %s needs", tool),
				"mark the up section, and add a down section that undoes it")
		}
		if undo := r.undone[m.folder+"/"+sortKey(m.version)]; m.tool == flyway && m.forwardOnly && undo != "" {
			m.downPath, m.forwardOnly = undo, parseSQL(r.text(m, undo)).isEmpty()
		}
	}
	for _, m := range r.doubtful {
		if m.tool = marked[m.folder]; m.tool != "" {
			r.found = append(r.found, m)
		}
	}
}
