package service

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/engine/assist"
)

// Policy is what the operator allows callers. The zero value allows nothing.
type Policy struct {
	// Roots holds the absolute folders under which code may be read.
	Roots []string
	// AllowExec lets calls run commands, which amounts to a shell on the server.
	AllowExec bool
	// WithholdEnv keeps from commands the variables that may hold the server's credentials, but for those of PassEnv.
	WithholdEnv bool
	PassEnv     []string
	// Targets holds the addresses that a behavior run may dial.
	Targets egress.Rules
	// Git holds the hosts from which a gate may fetch a repository.
	Git []string
	// Model is the one that calls may ask for assistance. No request can name another.
	Model assist.Settings
}

// resolve gives the real folder that a request names. Permission comes before
// existence, so a caller learns nothing of what lies outside the roots.
func (p Policy) resolve(path string) (string, error) {
	if len(p.Roots) == 0 {
		return "", refusal.At(refusal.WorkspaceForbidden, nil, "this call reads a folder, and the server was not started with --workspace-root")
	}
	if path == "" {
		return "", refusal.At(refusal.RequestInvalid, nil, `the request has no path; "." is the workspace root`)
	}
	candidates := []string{path}
	if !filepath.IsAbs(path) {
		candidates = nil
		for _, root := range p.Roots {
			candidates = append(candidates, filepath.Join(root, path))
		}
	}
	refused := refusal.In(refusal.WorkspaceForbidden, path, "is not under a workspace root of the server")
	for _, candidate := range candidates {
		// On Windows, merely to look at \\host\share is to dial that host.
		if !slices.ContainsFunc(p.Roots, func(root string) bool {
			return strings.EqualFold(filepath.VolumeName(root), filepath.VolumeName(candidate))
		}) {
			continue
		}
		existing, whole := realPath(candidate)
		if !slices.ContainsFunc(p.Roots, func(root string) bool { return contains(root, existing) }) {
			continue
		}
		if whole {
			return existing, nil
		}
		refused = refusal.In(refusal.RequestInvalid, path, "no such folder")
	}
	return "", refused
}

// realPath follows the links in as much of a path as exists.
func realPath(path string) (existing string, whole bool) {
	for whole = true; ; path, whole = filepath.Dir(path), false {
		if existing, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
			return existing, whole
		}
	}
}

func contains(root, path string) bool {
	root, whole := realPath(root)
	inside, err := filepath.Rel(root, path)
	return whole && err == nil && filepath.IsLocal(inside)
}
