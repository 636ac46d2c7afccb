// Package migrations judges whether database migrations are reversible,
// documented and in order, each folder by the conventions of its own tool.
package migrations

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/lang/golang"
	"github.com/specreferee/referee/internal/code/syntax"
)

// The tools, by the names that reports use. Tools with one layout share a name.
const (
	pairedFiles = "up/down files"
	diesel      = "diesel"
	goose       = "goose"
	dbmate      = "dbmate"
	sectioned   = "up/down sections"
	alembic     = "Alembic"
	knex        = "Knex"
	django      = "Django"
	rails       = "Rails"
	prisma      = "Prisma"
	flyway      = "Flyway"
	plainSQL    = "plain SQL"
	ownRunner   = "the project's own runner"
)

// Facts is what a source file says about migrations.
type Facts struct {
	migration *migration
	// runsUpFiles says that the file applies .up.sql files itself, and knows no down files.
	runsUpFiles bool
}

// migration is one step of a schema's history.
type migration struct {
	tool, folder string
	// path is the file of the way up, and downPath that of the way down if it has its own.
	path, downPath string
	// version is empty for a migration that is run again whenever it changes.
	version string
	// parents and replaces link the migrations of the tools that order by a graph.
	parents, replaces []reference

	forwardOnly bool
	gaps        []gap
	losses      []loss
	required    []column
	// mismatch says how the up and down files fail to be a pair.
	mismatch string
	// unreadable says why the migration could not be judged in full.
	unreadable string
	// computedLine is that of a statement of the way up whose SQL is known only when it runs, or 0.
	computedLine int
}

func newMigration(tool, name, version string) *migration {
	return &migration{tool: tool, folder: path.Dir(name), path: name, version: version}
}

// reference names another migration. Only Django has apps.
type reference struct{ app, version string }

// gap is a reason why a migration cannot be undone.
type gap struct {
	path                     string
	line                     int
	subject, message, remedy string
}

func (m *migration) lacksDown(line int, message, remedy string) {
	m.gaps = append(m.gaps, gap{cmp.Or(m.downPath, m.path), line, "down", message, remedy})
}

func (m *migration) lacksReverse(line int, call, remedy string) {
	subject := fmt.Sprintf("%s %d", call, len(m.gaps)+1)
	m.gaps = append(m.gaps, gap{m.path, line, subject, call + " has no reverse, so the migration cannot be undone", remedy})
}

// takeUp notes what the way up destroys.
func (m *migration) takeUp(up *script) {
	if up.isTooDeep() {
		m.unreadable = fmt.Sprintf("it is nested deeper than the limit of %d levels", maxDepth)
	} else {
		m.losses, m.required = up.findLosses()
	}
}

func (m *migration) takeProgram(p *program) {
	m.takeUp(&p.up)
	m.computedLine = p.computedLine
}

func (m *migration) isInGraph() bool { return m.tool == alembic || m.tool == django }

func at(name string, line int) *pb.Location { return &pb.Location{Path: name, Line: int32(line)} }

// Scan reads a migration written in Python, JavaScript, TypeScript or Go. It gives nil for other files.
func Scan(file *syntax.File) *Facts {
	var found *migration
	switch file.Language {
	case syntax.Python:
		found = scanPython(file)
	case syntax.JavaScript, syntax.TypeScript:
		found = scanKnex(file)
	case syntax.Go:
		found = scanGoose(file)
	}
	if found == nil && mayBeUnread(file) {
		found = newMigration(ownRunner, file.Path, "")
	}
	switch {
	case found != nil && file.ErrorLine > 0:
		found.gaps, found.unreadable = nil, fmt.Sprintf("line %d cannot be parsed", file.ErrorLine)
	case found != nil && file.Unavailable != "":
		found.gaps, found.unreadable = nil, file.Unavailable
	case found == nil && runsUpFiles(file):
		return &Facts{runsUpFiles: true}
	case found == nil:
		return nil
	}
	return &Facts{migration: found}
}

// mayBeUnread reports whether a file that could not be parsed is named and placed as a migration is.
func mayBeUnread(file *syntax.File) bool {
	isNumbered := versionOf(file.Path) != "" && inMigrationFolder(file.Path)
	return file.Unavailable != "" && file.Language != "" &&
		(isNumbered && (file.Text == "" || strings.Contains(file.Text, "goose.Add")) ||
			file.Text == "" && path.Base(path.Dir(file.Path)) == "versions")
}

func runsUpFiles(file *syntax.File) bool {
	return !file.IsTest && strings.Contains(file.Text, ".up.sql") && upSuffixLiteral().MatchString(file.Text) &&
		!text.ContainsAny(file.Text, "down.sql", "golang-migrate")
}

var (
	upSuffixLiteral = lazy.Regexp("[\"'`*}s]\\.up\\.sql[\"'`]")
	versionPrefix   = lazy.Regexp(`^(\d{4}[-_]\d\d[-_]\d\d(?:[-_]\d+)*|\d{8}[-_]\d+|\d+(?:\.\d+)*[A-Za-z]?)(?:[-_.]|$)`)
)

// versionOf gives the version that a file's or folder's name starts with, or nothing.
func versionOf(name string) string {
	match := versionPrefix().FindStringSubmatch(path.Base(name))
	if match == nil {
		return ""
	}
	return strings.NewReplacer("-", "", "_", "").Replace(match[1])
}

// sortKey makes versions comparable as text, with 01, 1 and 1.0 equal.
func sortKey(version string) string {
	var key strings.Builder
	for part := range strings.SplitSeq(version, ".") {
		part = strings.TrimLeft(part, "0")
		fmt.Fprintf(&key, "%03d%s.", len(strings.TrimRightFunc(part, func(r rune) bool { return r > '9' })), part)
	}
	text := key.String()
	for strings.HasSuffix(text, ".000.") {
		text = strings.TrimSuffix(text, "000.")
	}
	return text
}

func inMigrationFolder(name string) bool {
	return strings.Contains(strings.ToLower(path.Dir(name)), "migrat")
}

var rules check.RuleSet

// Rules lists the kinds of finding of this check.
func Rules() []check.Rule { return rules }

func scanGoose(file *syntax.File) *migration {
	if file.IsTest || versionOf(file.Path) == "" {
		return nil
	}
	found := golang.ReadGoose(file)
	if found == nil {
		return nil
	}
	m := newMigration(goose, file.Path, versionOf(file.Path))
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
