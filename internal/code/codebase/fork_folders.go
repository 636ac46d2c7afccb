package codebase

import (
	"path/filepath"
	"slices"
	"strings"
)

// Folders that a tool makes again when they are missing, and that would be stale or large in a fork.
var remadeFolders = []string{
	".git", "__pycache__", "htmlcov", ".tox", ".nox", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".next", ".turbo",
	".gradle", ".kotlin", ".phpunit.cache", ".phpunit.result.cache",
}

func isRemade(name string) bool {
	folder, base := filepath.Split(name)
	switch {
	case base == "target":
		return exists(folder + "pom.xml")
	case base == "build":
		return exists(name+"/reports/problems") || exists(name+"/classes/java") || exists(name+"/classes/kotlin")
	case base == "bin", base == "obj":
		return exists(folder + "obj/project.assets.json")
	case base == "incremental":
		return exists(folder + ".cargo-lock")
	case filepath.Base(folder) == "node_modules":
		return base == ".cache" || strings.HasPrefix(base, ".vite")
	}
	return slices.Contains(remadeFolders, base)
}

// isInstalled reports whether a folder is a Python environment or a Node package. The folders around
// Node's packages are copied, so that the links to a workspace's own packages lead into the fork.
func isInstalled(folder string) bool {
	if exists(filepath.Join(folder, "pyvenv.cfg")) || exists(filepath.Join(folder, "conda-meta")) {
		return true
	}
	parent, base := filepath.Dir(folder), filepath.Base(folder)
	if strings.HasPrefix(filepath.Base(parent), "@") {
		parent = filepath.Dir(parent)
	}
	return filepath.Base(parent) == "node_modules" && base != ".bin" && !strings.HasPrefix(base, "@")
}
