package migrations

import (
	"fmt"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
)

var (
	versionTwice = rules.Error("migration.duplicate-version", "Two migrations in a folder have one version.",
		"The tool may refuse both, or skip one. Give the newer migration a later version.")
	severalHeads = rules.Error("migration.multiple-heads", "An Alembic history or a Django app does not end in exactly one migration.",
		"The tool cannot tell in what order to migrate. Add a merge migration, or put one branch after the other.")
	outOfOrder = rules.Warning("migration.out-of-order", "A new migration sorts before the latest one of the base.",
		"Databases that are up to date may skip or refuse it. Give it a version after the latest.")
)

func (j *judge) isNew(m *migration) bool {
	return j.code.Change != nil && j.code.Change.Files[m.path] != nil && j.code.Change.Files[m.path].Added
}

// judgeVersions finds versions that repeat, and new ones that sort before the base's latest.
func (j *judge) judgeVersions(folder []*migration) {
	// A runner of the project's own has its own order, and a down file by itself is no migration.
	folder = slices.DeleteFunc(slices.Clone(folder), func(m *migration) bool {
		return m.version == "" || m.tool == ownRunner || m.unreadable != "" && m.isInGraph() || m.mismatch != "" && m.downPath == ""
	})
	first := map[string]*migration{}
	var latest *migration
	// The migrations in scope come last, so that a clash is reported at them.
	outside := lists.Filter(folder, func(m *migration) bool { return !j.inScope(m) })
	for _, m := range append(outside, lists.Filter(folder, j.inScope)...) {
		if other := first[m.key()]; other == nil {
			first[m.key()] = m
		} else if j.inScope(m) {
			j.reportClash(m, other)
		}
		if !j.isNew(m) && (latest == nil || m.key() > latest.key()) {
			latest = m
		}
	}
	for _, m := range folder {
		if j.isNew(m) && !m.isInGraph() && latest != nil && m.key() < latest.key() &&
			first[m.key()] == m && !j.touched[[2]string{m.folder, m.version}] {
			j.pass.Report(outOfOrder, &pb.Finding{
				Location: at(m.path, 0), RelatedLocations: []*pb.Location{at(latest.path, 0)}, Subjects: []string{m.version},
				Message: fmt.Sprintf("the new version %s sorts before %s, which the base has; a database that is up to date may skip or refuse it",
					m.version, latest.version),
				Remedy: "give it a version after " + latest.version,
			})
		}
	}
}

func (m *migration) key() string {
	if m.isInGraph() {
		return m.version
	}
	return sortKey(m.version)
}

func (j *judge) reportClash(m, other *migration) {
	j.pass.Report(versionTwice, &pb.Finding{
		Location: at(m.path, 0), RelatedLocations: []*pb.Location{at(other.path, 0)}, Subjects: []string{m.version},
		Message: fmt.Sprintf("the version %s is also that of %s", m.version, strings.TrimPrefix(other.path, other.folder+"/")),
		Remedy:  "give the newer migration a version of its own",
	})
}

// judgeHeads asks that a graph of migrations end in one.
func (j *judge) judgeHeads(folder []*migration) {
	graph := lists.Filter(folder, (*migration).isInGraph)
	if len(graph) == 0 {
		return
	}
	if unread := lists.Find(graph, func(m *migration) bool { return m.unreadable != "" }); unread != nil {
		j.accountFor(unread)
		return
	}
	heads := findHeads(graph)
	if len(heads) == 1 {
		return
	}
	finding := &pb.Finding{
		Location: at(graph[0].path, 0), Message: "the migrations depend on each other in a circle",
		Remedy: "make each depend only on earlier ones",
	}
	for _, head := range heads {
		finding.Subjects = append(finding.Subjects, head.version)
		finding.RelatedLocations = append(finding.RelatedLocations, at(head.path, 0))
		if j.inScope(head) {
			finding.Location = at(head.path, 0)
		}
	}
	if len(heads) > 1 {
		finding.Message = fmt.Sprintf("the history in %s ends in %d migrations: %s",
			graph[0].folder, len(heads), strings.Join(finding.Subjects, ", "))
		finding.Remedy = "make the newer one depend on the other, or run " +
			map[string]string{alembic: "alembic merge heads", django: "manage.py makemigrations --merge"}[graph[0].tool]
	}
	j.pass.Report(severalHeads, finding)
}

// findHeads gives the migrations that none depends on. A squashed migration stands for those that it replaces.
func findHeads(graph []*migration) []*migration {
	app, standsFor, covered := appOf(graph), map[string]string{}, map[string]bool{}
	for _, m := range graph {
		for _, replaced := range m.replaces {
			standsFor[replaced.version], covered[replaced.version] = m.version, replaced.version != m.version
		}
	}
	for _, m := range graph {
		for _, parent := range m.parents {
			if parent.app == app && standsFor[m.version] == "" {
				covered[parent.version], covered[standsFor[parent.version]] = true, true
			}
		}
	}
	var heads []*migration
	for _, m := range graph {
		if !covered[m.version] {
			heads, covered[m.version] = append(heads, m), true
		}
	}
	return heads
}

// appOf gives a Django app's label, which need not be its folder's name: the
// one by which its migrations most often name each other.
func appOf(graph []*migration) string {
	versions, uses := lists.Set(lists.Map(graph, (*migration).key)), map[string]int{}
	folderName := path.Base(path.Dir(graph[0].folder))
	app := ""
	for _, m := range graph {
		for _, parent := range m.parents {
			if !versions[parent.version] || parent.version == m.version && m.tool == django {
				continue
			}
			if parent.app == folderName {
				return folderName
			}
			if uses[parent.app]++; uses[parent.app] > uses[app] {
				app = parent.app
			}
		}
	}
	return app
}
