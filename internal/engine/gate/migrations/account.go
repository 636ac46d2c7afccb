package migrations

import (
	"fmt"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/syntax"
)

const reviewIt = "Review what it does to the data. " + codebase.HowToExclude

func (j *judge) accountFor(m *migration) {
	switch item := check.FileItem(m.path); {
	case m.unreadable != "":
		j.pass.Unread(item, pb.Reason_REASON_UNREADABLE, m.unreadable, codebase.HowToExclude)
	case m.computedLine > 0:
		j.pass.Unread(item, pb.Reason_REASON_UNRESOLVED, fmt.Sprintf("the SQL at line %d is known only when it runs", m.computedLine), reviewIt)
	case m.tool == flyway && path.Ext(m.path) == ".java":
		j.pass.Unread(item, pb.Reason_REASON_UNSUPPORTED, "the body of a Flyway migration in Java is not read", reviewIt)
	default:
		j.pass.Judged(item)
	}
}

// accountForUnknown names the files in scope that are named and placed as migrations are, and that no reader took.
func (j *judge) accountForUnknown(known []*migration) {
	isKnown := map[string]bool{}
	for _, m := range known {
		isKnown[m.path], isKnown[m.downPath] = true, true
	}
	for _, name := range j.code.Files {
		if !isKnown[name] && j.code.InScope(name) && looksLikeMigration(name) {
			j.pass.Unread(check.FileItem(name), pb.Reason_REASON_UNSUPPORTED, "it is a migration of a tool that Referee does not know", reviewIt)
		}
	}
}

func looksLikeMigration(name string) bool {
	folder, extension := strings.ToLower(path.Base(path.Dir(name))), strings.ToLower(path.Ext(name))
	if syntax.IsTestPath(name) || strings.HasSuffix(name, ".d.ts") || flywayName().MatchString(path.Base(name)) {
		return false
	}
	isNumbered := versionOf(name) != "" || strings.HasPrefix(path.Base(name), "Version20") || strings.HasPrefix(path.Base(name), "m20")
	isCode := syntax.IsSource(name) || extension == ".sql"
	isLiquibase := strings.Contains(name, "db/changelog/") && slices.Contains([]string{".xml", ".yaml", ".yml", ".json", ".sql"}, extension)
	return isLiquibase || isCode && isNumbered && slices.Contains([]string{"migrations", "migration", "migrate", "drizzle"}, folder)
}

// IsSQLMigration reports whether a file's name and place make it a migration in SQL.
func IsSQLMigration(name string) bool {
	return strings.EqualFold(path.Ext(name), ".sql") && (inMigrationFolder(name) || strings.HasSuffix(name, ".up.sql"))
}
