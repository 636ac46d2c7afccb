package migrations

import (
	"fmt"
	"path"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
)

// half is the up file or the down file of a pair.
type half struct {
	tool, folder, path string
	version, title     string
	isDown             bool
}

var halfName = lazy.Regexp(`(?i)^(.*?)([-_.]?)(up|down)\.sql$`)

func (r *reader) takeHalf(name string) bool {
	match := halfName().FindStringSubmatch(path.Base(name))
	if match == nil {
		return false
	}
	stem, separator := match[1], match[2]
	h := half{tool: pairedFiles, folder: path.Dir(name), path: name, isDown: strings.EqualFold(match[3], "down")}
	switch twin := path.Join(h.folder, stem+separator); {
	case stem == "":
		if r.names[path.Join(h.folder, "migration.sql")] {
			return true
		}
		h.tool, h.folder, stem = diesel, path.Dir(h.folder), path.Base(h.folder)
	case separator != "." && (!r.names[twin+"up.sql"] || !r.names[twin+"down.sql"]):
		return false // A title such as "sign_up".
	}
	if h.version = versionOf(stem); h.version == "" {
		return false
	}
	h.title = strings.TrimLeft(stem, "0123456789-_.")
	r.halves = append(r.halves, h)
	return true
}

// Ups and downs are paired by name and version, and what is left by either.
var pairingKeys = []func(half) string{
	func(h half) string { return h.folder + "/" + sortKey(h.version) + "/" + h.title },
	func(h half) string { return h.folder + "/" + sortKey(h.version) },
	func(h half) string { return h.folder + "/" + h.title },
}

func (r *reader) pairHalves() {
	downOf, taken, hasDowns := map[string]half{}, map[string]bool{}, map[string]bool{}
	for _, key := range pairingKeys {
		free := map[string]half{}
		for _, h := range r.halves {
			if h.isDown && !taken[h.path] {
				free[key(h)], hasDowns[h.folder] = h, true
			}
		}
		for _, h := range r.halves {
			if down, found := free[key(h)]; found && !h.isDown && !taken[h.path] && !taken[down.path] {
				downOf[h.path], taken[h.path], taken[down.path] = down, true, true
			}
		}
	}
	for _, h := range r.halves {
		m := &migration{tool: h.tool, folder: h.folder, path: h.path, version: h.version}
		switch {
		case h.isDown && taken[h.path]:
		case h.isDown:
			m.mismatch = "the down file has no up file"
			r.found = append(r.found, m)
		case r.hasOwnRunner && h.tool == pairedFiles && !hasDowns[h.folder]:
			m.tool, m.forwardOnly = ownRunner, true
			r.addWhole(m)
		default:
			r.addPair(m, h, downOf[h.path])
		}
	}
}

func (r *reader) addPair(m *migration, up, down half) {
	m.downPath = down.path
	doesNothing := r.addWhole(m).isEmpty()
	switch {
	case down.path == "" && !doesNothing:
		match := halfName().FindStringSubmatch(path.Base(up.path))
		m.lacksDown(0, "the migration has no down file",
			fmt.Sprintf("add %s%sdown.sql beside it, with the statements that undo it", match[1], match[2]))
	case down.path == "":
	case pairingKeys[0](up) != pairingKeys[0](down):
		m.mismatch = fmt.Sprintf("the up file and its down file %s differ in version or name", strings.TrimPrefix(down.path, down.folder+"/"))
	case !doesNothing && parseSQL(r.text(m, down.path)).isEmpty() && m.unreadable == "":
		m.lacksDown(0, "the down file holds no statement", "write the statements that undo "+path.Base(up.path))
	}
}
