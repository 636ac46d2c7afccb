package reports

import (
	"bufio"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/cover"

	"github.com/specreferee/referee/internal/code/toolchain"
)

// GoModules holds the folder of each Go module, by its module path.
type GoModules map[string]string

// FindGoModules reads the go.mod files of the code base. Of two modules with one path, the project's own wins.
func FindGoModules(project *toolchain.Project) GoModules {
	modules := GoModules{}
	for _, name := range slices.Concat(project.Code.Files, project.Files(), []string{project.File("go.mod")}) {
		if path.Base(name) != "go.mod" {
			continue
		}
		if text, err := project.Code.Read(name); err == nil {
			modules[modfile.ModulePath([]byte(text))] = path.Dir(name)
		}
	}
	return modules
}

// Path turns an import path, with or without a file's name after it, into a
// path of the code base. It is empty for one of another module.
func (m GoModules) Path(imported string) string {
	for module := imported; module != "." && module != "/"; module = path.Dir(module) {
		if folder, ok := m[module]; ok {
			return path.Join(folder, imported[len(module):])
		}
	}
	return ""
}

// GoProfile reads a Go profile of any size. Its repeats grow with the square of the packages, and are not kept.
func GoProfile(project *toolchain.Project, profile io.Reader) ([]toolchain.FileCoverage, error) {
	blocks, err := distinctBlocks(profile)
	if err != nil {
		return nil, err
	}
	profiles, err := cover.ParseProfilesFromReader(strings.NewReader(blocks))
	if err != nil {
		return nil, fmt.Errorf("not a Go profile: %w", err)
	}
	var files []toolchain.FileCoverage
	modules, locator := FindGoModules(project), NewLocator(project)
	for _, profile := range profiles {
		name := modules.Path(profile.FileName)
		if name == "" {
			name = locator.File(profile.FileName)
		}
		if file := statements(name, profile.Blocks); project.Code.Has(name) && file.Total > 0 {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b toolchain.FileCoverage) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}

// distinctBlocks drops repeated lines. With -coverpkg every test binary lists
// every block, and profiles that were joined repeat their heading.
func distinctBlocks(profile io.Reader) (string, error) {
	var kept strings.Builder
	seen := map[string]bool{"": true}
	lines := bufio.NewScanner(profile)
	for lines.Scan() {
		if line := strings.TrimSpace(lines.Text()); !seen[line] && (kept.Len() == 0 || !strings.HasPrefix(line, "mode:")) {
			seen[line] = true
			kept.WriteString(line + "\n")
		}
	}
	return kept.String(), lines.Err()
}

// maxBlockLines keeps a damaged profile from filling memory.
const maxBlockLines = 100_000

func statements(name string, blocks []cover.ProfileBlock) toolchain.FileCoverage {
	file := toolchain.FileCoverage{Path: name, Lines: map[int]bool{}}
	for _, block := range blocks {
		if file.Total += block.NumStmt; block.Count > 0 {
			file.Covered += block.NumStmt
		}
		for line := block.StartLine; line <= min(block.EndLine, block.StartLine+maxBlockLines) && block.NumStmt > 0; line++ {
			file.Lines[line] = file.Lines[line] || block.Count > 0
		}
	}
	return file
}
