package command

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// sourceGuard finds the commands that would read source. It sees the steps in order, before any runs.
type sourceGuard struct {
	setting *step.Setting
	// made holds the paths that steps write or give to a command, with the text of each that `write` makes.
	made map[string]string
	// generated says that a command has run which may have made files; ownRepository that one made a repository.
	generated, ownRepository bool
	// folder is where the line being read has gone with cd.
	folder string
	// found is the first source that the line would read.
	found string
	depth int
}

func (g *sourceGuard) sourceReadBy(line string) string {
	g.folder, g.found = ".", ""
	g.checkLine(line)
	return strings.NewReplacer(markStart, "{{", markEnd, "}}", unknown, "$…").Replace(g.found)
}

func (g *sourceGuard) report(source string) { g.found = cmp.Or(g.found, source) }

func (g *sourceGuard) checkLine(line string) {
	const deepest = 8
	file, err := parse(line, syntax.LangBash)
	if err != nil || g.depth > deepest {
		return
	}
	g.depth++
	defer func() { g.depth-- }()
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			g.checkCall(literals(node))
		case *syntax.Redirect:
			if name := literal(node.Word); node.Op == syntax.RdrIn {
				g.checkReading(name)
			} else if node.Op == syntax.RdrOut || node.Op == syntax.AppOut {
				g.note(name)
			}
		case *syntax.Assign:
			g.checkReading(literal(node.Value))
		case *syntax.WordIter:
			for _, item := range node.Items {
				g.checkReading(literal(item))
			}
		}
		return true
	})
}

func (g *sourceGuard) checkCall(words []string) {
	if from, to := innerScript(words); from < to {
		g.checkLine(strings.Join(words[from:to], " "))
		return
	}
	if len(words) == 0 || isOneOf(words[0], "echo printf") {
		return
	}
	// Behind a wrapper, the command is the first word that is no option, number or variable of the wrapper's.
	for len(words) > 1 && words[0] != "find" && isOneOf(toolName(words[0]), wrappers) {
		words = words[1:]
		for len(words) > 1 && (strings.ContainsAny(words[0], "={") || strings.IndexAny(words[0], "-0123456789") == 0) {
			words = words[1:]
		}
	}
	tool, entry := toolName(words[0]), entryOf(words)
	if script := g.made[g.resolve(words[entry])]; script != "" && (isOneOf(tool, shells) || entry == 0) {
		g.checkLine(script)
	}
	for i, word := range words[entry+1:] {
		if !takesPattern(words, entry+1+i) {
			g.checkPlace(valueOf(word))
		}
	}
	g.checkTool(tool, words)
}

func (g *sourceGuard) checkTool(tool string, words []string) {
	switch entry := entryOf(words); {
	case tool == "cd" && len(words) > 1:
		g.folder = g.resolve(words[1])
	case tool == "git":
		g.checkGit(words)
	case runsTests(words) && !g.isTarget(words) && !g.isInOwnProject(words):
		g.report("the project's tests, by running " + strings.Join(words[:min(3, len(words))], " "))
	case isOneOf(tool, readers):
		for i := 1; i < len(words); i++ {
			if isOneOf(tool, "cp tar zip") && i == outputOf(words) {
				g.note(words[i])
			} else if !takesPattern(words, i) {
				g.checkReading(valueOf(words[i]))
			}
		}
	case entry > 0 && isOneOf(words[entry-1], "-c -e -p --eval"):
		for i, text := range strings.Split(strings.ReplaceAll(words[entry], `"`, "'"), "'") {
			if i%2 == 1 {
				g.checkReading(text)
			}
		}
	case !isOneOf(tool, "ls stat test ["):
		g.generated = true
		for _, word := range words[entry+1:] {
			if name := valueOf(word); !g.isInHome(g.resolve(name)) || isOneOf(tool, "touch tee mkdir") {
				g.note(name)
			}
		}
	}
}

func (g *sourceGuard) checkGit(words []string) {
	at := 1
	for at < len(words) && (isFlag(words[at]) || isOneOf(words[at-1], "-C -c")) {
		at++
	}
	if at == len(words) {
		return
	}
	g.ownRepository = g.ownRepository || isOneOf(words[at], "init clone")
	if isOneOf(words[at], gitReaders) && !g.ownRepository && !g.isTarget(words) {
		g.report("git history, by running git " + words[at])
	}
}

// isTarget reports whether the contract is about the very tool that the words run.
func (g *sourceGuard) isTarget(words []string) bool {
	return readProgram(g.setting.Program, g.setting.Home).calledBy(words) > 0
}

// isInOwnProject reports whether tests are those that steps wrote or generated.
func (g *sourceGuard) isInOwnProject(words []string) bool {
	return g.isMade(g.folder) || slices.ContainsFunc(words[1:], func(word string) bool { return g.made[g.resolve(word)] != "" })
}

func (g *sourceGuard) resolve(name string) string {
	if filepath.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(g.folder, name)
}

func (g *sourceGuard) note(name string) {
	if _, known := g.made[g.resolve(name)]; !known {
		g.made[g.resolve(name)] = ""
	}
}

// isMade reports whether a step made the path, a folder above it, or a file below it or matching it.
func (g *sourceGuard) isMade(name string) bool {
	for above := name; above != "." && above != "/"; above = path.Dir(above) {
		if _, known := g.made[above]; known || slices.Contains(g.setting.Fixtures, above) {
			return true
		}
	}
	for own := range g.made {
		if matches, _ := path.Match(name, own); matches || strings.HasPrefix(own, name+"/") {
			return true
		}
	}
	return false
}

func (g *sourceGuard) isInHome(name string) bool {
	return g.setting.Home != "" && exists(within(g.setting.Home, name))
}

// checkPlace finds a path that leads out of the private folder and towards the project.
func (g *sourceGuard) checkPlace(name string) {
	full, home := g.resolve(name), g.setting.Home
	if strings.HasPrefix(full+"/", "../") || strings.HasPrefix(name, unknown+"/..") {
		g.report(name + ", which is outside the private folder")
	}
	if home != "" && filepath.IsAbs(full) && strings.HasPrefix(realPath(full)+"/", realPath(within(home, "."))+"/") {
		g.report(name + ", which is in the project's folder")
	}
}

// checkReading judges a path whose content a command would read.
func (g *sourceGuard) checkReading(name string) {
	g.checkPlace(name)
	full := g.resolve(name)
	mayBeGenerated := g.generated && !filepath.IsAbs(full) && (!g.isInHome(full) || hasFolder(full, outputFolders))
	switch {
	case name == "" || isFlag(name) || g.isMade(full):
	case hasFolder(full, fixtureFolders) && !filepath.IsAbs(full), hasFolder(full, ".git") && g.ownRepository:
	case isOneOf(strings.Split(full, "/")[0], sourceFolders), isSourceFile(full) && !mayBeGenerated:
		g.report("the source " + name)
	}
}
