package migrations

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/syntax"
)

var (
	noWayDown = rules.Error("migration.no-way-down", "A migration cannot be undone, though its tool provides for that.",
		"A bad release could not be rolled back. Write the down migration.")
	pairMismatch = rules.Error("migration.pair-mismatch", "A down file has no up file of the same version and name.",
		"The tool will not find the way down when it is needed. Give both files the same version and name.")
	forwardOnly = rules.Warning("migration.forward-only", "The migrations of a folder have no way down by design.",
		"A bad release cannot be rolled back by the tool. Keep each migration compatible with the release before it.")
	edited = rules.Warning("migration.edited", "A migration that the base has was edited or deleted.",
		"Databases that have run it will not run it again, and will differ from new ones. Restore it, and add a new migration.")
)

// judge holds one run of the check.
type judge struct {
	pass *check.Pass
	code *codebase.Codebase
	// before holds, by path, the base's version of the migrations that were edited or deleted.
	before map[string]*migration
	// touched holds the folder and version of each of those, and each folder by itself.
	touched     map[[2]string]bool
	loreCommits func() []codebase.Commit
}

// Check judges the migrations in scope against their whole folders.
func Check(ctx context.Context, pass *check.Pass, code *codebase.Codebase, facts []*Facts) error {
	files := &reader{read: code.Read, hasOwnRunner: slices.ContainsFunc(facts, func(f *Facts) bool { return f.runsUpFiles })}
	all, err := files.find(ctx, code.Files)
	if err != nil {
		return err
	}
	for _, fact := range facts {
		if fact.migration != nil && code.Has(fact.migration.path) {
			all = append(all, fact.migration)
		}
	}
	slices.SortFunc(all, func(a, b *migration) int { return strings.Compare(a.path, b.path) })
	folders := map[string][]*migration{}
	for _, m := range all {
		folders[m.folder] = append(folders[m.folder], m)
	}
	j := &judge{pass: pass, code: code, before: map[string]*migration{}, touched: map[[2]string]bool{}}
	j.loreCommits = sync.OnceValue(func() []codebase.Commit { return loreCommits(ctx, code) })
	if err := j.readBase(ctx, all, folders); err != nil {
		return err
	}
	judged, tools := 0, map[string]bool{}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		for _, m := range j.judgeFolder(folders[folder]) {
			judged, tools[m.tool] = judged+1, true
		}
	}
	j.accountForUnknown(all)
	switch {
	case judged > 0:
		pass.Evidence("%s (%s)", check.Count(judged, "migration"), strings.Join(slices.Sorted(maps.Keys(tools)), ", "))
	case pass.Findings() > 0:
		pass.Evidence("migrations were deleted")
	case len(all) > 0:
		pass.Skip("no migration changed")
	default:
		pass.Skip("no migrations found")
	}
	return ctx.Err()
}

// readBase finds what the change did to the migrations of the base, and warns of it.
func (j *judge) readBase(ctx context.Context, all []*migration, folders map[string][]*migration) error {
	change := j.code.Change
	if change == nil {
		return nil
	}
	names := lists.Filter(change.Deleted, func(name string) bool {
		return inMigrationFolder(name) || folders[path.Dir(name)] != nil || strings.HasSuffix(name, ".sql")
	})
	for _, m := range all {
		for _, name := range []string{m.path, m.downPath} {
			if file := change.Files[name]; file != nil && !file.Added {
				names = append(names, name)
			}
		}
	}
	read := func(name string) (string, error) {
		if text, found := change.ReadBase(ctx, name); found {
			return text, nil
		}
		return "", errors.New("the base's version cannot be read")
	}
	earlier, err := (&reader{read: read}).find(ctx, names)
	for _, name := range names {
		if syntax.LanguageOf(name) == "" {
			continue
		}
		text, _ := read(name)
		if facts := Scan(syntax.Parse(name, text)); facts != nil && facts.migration != nil {
			earlier = append(earlier, facts.migration)
		}
	}
	for _, m := range earlier {
		j.before[m.path], j.touched[[2]string{m.folder, m.version}], j.touched[[2]string{m.folder}] = m, true, true
		j.warnOfEdit(m)
	}
	return err
}

func (j *judge) warnOfEdit(m *migration) {
	if m.tool == flyway && m.version == "" {
		return
	}
	verb := "deletes"
	if j.code.Has(m.path) {
		verb = "edits"
	}
	j.pass.Report(edited, &pb.Finding{
		Location: at(m.path, 0), Subjects: []string{m.version},
		Message: fmt.Sprintf("the change %s a migration that the base has; a database that has run it will not follow", verb),
		Remedy:  "restore the file, and make the change in a new migration",
	})
}

func (j *judge) inScope(m *migration) bool {
	return j.code.InScope(m.path) || j.code.InScope(m.downPath) || m.version != "" && j.touched[[2]string{m.folder, m.version}]
}

// judgeFolder gives the migrations that it judged.
func (j *judge) judgeFolder(folder []*migration) []*migration {
	judged := lists.Filter(folder, j.inScope)
	if len(judged) == 0 && !j.touched[[2]string{folder[0].folder}] {
		return nil
	}
	for _, m := range judged {
		j.accountFor(m)
		j.judgeWayDown(m)
		j.judgeLosses(m)
		j.judgeRequired(m)
	}
	if oneWay := lists.Filter(judged, func(m *migration) bool { return m.forwardOnly }); oneWay != nil {
		j.pass.Report(forwardOnly, &pb.Finding{
			Location: at(oneWay[0].path, 0), Subjects: []string{oneWay[0].tool},
			Message: fmt.Sprintf("%s in %s cannot be undone: there is no way down with %s",
				check.Count(len(oneWay), "migration"), oneWay[0].folder, oneWay[0].tool),
			Remedy: "have a backup, or a further migration that undoes the change, ready before you deploy",
		})
	}
	j.judgeVersions(folder)
	j.judgeHeads(folder)
	return judged
}

func (j *judge) judgeWayDown(m *migration) {
	if m.mismatch != "" {
		finding := &pb.Finding{
			Location: at(m.path, 0), Subjects: []string{m.version}, Message: m.mismatch,
			Remedy: "give the up and down files the same version and name",
		}
		if m.downPath != "" {
			finding.RelatedLocations = []*pb.Location{at(m.downPath, 0)}
		}
		j.pass.Report(pairMismatch, finding)
	}
	for _, gap := range m.gaps {
		j.pass.Report(noWayDown, &pb.Finding{
			Location: at(gap.path, gap.line), Subjects: []string{m.version, gap.subject}, Message: gap.message, Remedy: gap.remedy,
		})
	}
}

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
	isLiquibase := strings.Contains(name, "db/changelog/") && text.OneOf(extension, ".xml", ".yaml", ".yml", ".json", ".sql")
	return isLiquibase || isCode && isNumbered && text.OneOf(folder, "migrations", "migration", "migrate", "drizzle")
}

// IsSQLMigration reports whether a file's name and place make it a migration in SQL.
func IsSQLMigration(name string) bool {
	return strings.EqualFold(path.Ext(name), ".sql") && (inMigrationFolder(name) || strings.HasSuffix(name, ".up.sql"))
}
