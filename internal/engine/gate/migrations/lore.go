package migrations

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/codebase"
)

var (
	destructive = rules.Error("migration.destructive", "A migration destroys data on the way up, and no commit documents it.",
		"Lost data does not come back with a rollback. Keep the data, or document the loss in a commit message.")
	documentedLoss = rules.Warning("migration.destructive-documented",
		"A migration destroys data on the way up, and a commit documents it.",
		"The loss is intended, and still cannot be undone. See that there is a backup before you deploy.")
	tableRebuilt = rules.Warning("migration.table-rebuilt", "A table is replaced by a copy, which loses whatever the copy leaves out.",
		"Columns, rows, indexes and triggers that are not copied are lost. Compare the copy with the old table.")
)

var loreTrailer = lazy.Regexp(`(?i)\n(?:Constraint|Reversibility|Directive):[ \t]*\S`)

// loreCommits gives the commits that have a Lore trailer.
func loreCommits(ctx context.Context, code *codebase.Codebase) []codebase.Commit {
	return lists.Filter(code.Commits(ctx), func(c codebase.Commit) bool { return loreTrailer().MatchString(c.Message) })
}

// documenting gives the hash of a commit whose trailer is about a loss, or nothing.
// A trailer on other work must not excuse it, so the commit has to point at the migration.
func (j *judge) documenting(m *migration, lost loss) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(m.path, m.folder+"/"), "/")
	name = strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".up")
	for _, commit := range j.loreCommits() {
		if slices.Contains(commit.Files, m.path) || strings.Contains(commit.Message, name) ||
			j.code.Change != nil && (len(commit.Files) == 0 || hasWord(commit.Message, lost.table)) {
			return commit.Hash
		}
	}
	return ""
}

func hasWord(text, word string) bool {
	return slices.Contains(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) }), word)
}

func (j *judge) judgeLosses(m *migration) {
	if !j.code.InScope(m.path) {
		return
	}
	known := map[string]bool{}
	if before := j.before[m.path]; before != nil {
		for _, lost := range before.losses {
			known[fmt.Sprint(lost.what, lost.rebuilt)] = true
		}
	}
	for _, lost := range m.losses {
		if known[fmt.Sprint(lost.what, lost.rebuilt)] {
			continue
		}
		finding := &pb.Finding{Location: at(m.path, lost.line), Subjects: []string{lost.what}}
		if lost.rebuilt {
			finding.Message = fmt.Sprintf("the migration %s and puts a copy in its place", lost.what)
			finding.Remedy = "make sure that the copy takes every column and row that you mean to keep"
			j.pass.Report(tableRebuilt, finding)
		} else if hash := j.documenting(m, lost); hash != "" {
			finding.Message = fmt.Sprintf("the migration %s, as commit %.12s documents", lost.what, hash)
			finding.Remedy = "back the data up before you deploy"
			j.pass.Report(documentedLoss, finding)
		} else {
			finding.Message = fmt.Sprintf("the migration %s, and no commit documents it", lost.what)
			finding.Remedy = "keep the data, or say why it may go in a Constraint:, " +
				"Reversibility: or Directive: trailer of a commit that changes or names this migration"
			j.pass.Report(destructive, finding)
		}
	}
}
