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

// blindness finds the commands that would read source. It sees the steps in order, before any runs.
type blindness struct {
	setting *step.Setting
	// made holds the paths that steps write or give to a command, with the text of each that `write` makes.
	made map[string]string
	// generated says that a command has run which may have made files; ownRepository that one made a repository.
	generated, ownRepository bool
	// folder is where the line being read has gone with cd.
	folder string
	depth  int
}

func (b *blindness) ofRun(line string) string {
	b.folder = "."
	return strings.NewReplacer(markStart, "{{", markEnd, "}}", unknown, "$…").Replace(b.ofLine(line))
}

func (b *blindness) ofLine(line string) (found string) {
	const deepest = 8
	file, err := parse(line, syntax.LangBash)
	if err != nil || b.depth > deepest {
		return ""
	}
	b.depth++
	defer func() { b.depth-- }()
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			found = cmp.Or(found, b.ofCall(literals(node)))
		case *syntax.Redirect:
			if name := literal(node.Word); node.Op == syntax.RdrIn {
				found = cmp.Or(found, b.ofReading(name))
			} else if node.Op == syntax.RdrOut || node.Op == syntax.AppOut {
				b.note(name)
			}
		case *syntax.Assign:
			found = cmp.Or(found, b.ofReading(literal(node.Value)))
		case *syntax.WordIter:
			for _, item := range node.Items {
				found = cmp.Or(found, b.ofReading(literal(item)))
			}
		}
		return true
	})
	return found
}

func (b *blindness) ofCall(words []string) (found string) {
	if from, to := innerScript(words); from < to {
		return b.ofLine(strings.Join(words[from:to], " "))
	}
	if len(words) == 0 || isOneOf(words[0], "echo printf") {
		return ""
	}
	// Behind a wrapper, the command is the first word that is no option, number or variable of the wrapper's.
	for len(words) > 1 && words[0] != "find" && isOneOf(toolName(words[0]), wrappers) {
		words = words[1:]
		for len(words) > 1 && (strings.ContainsAny(words[0], "={") || strings.IndexAny(words[0], "-0123456789") == 0) {
			words = words[1:]
		}
	}
	tool, entry := toolName(words[0]), entryOf(words)
	if script := b.made[b.resolve(words[entry])]; script != "" && (isOneOf(tool, shells) || entry == 0) {
		found = b.ofLine(script)
	}
	for i, word := range words[entry+1:] {
		if !takesPattern(words, entry+1+i) {
			found = cmp.Or(found, b.ofPlace(valueOf(word)))
		}
	}
	return cmp.Or(found, b.ofTool(tool, words))
}

func (b *blindness) ofTool(tool string, words []string) (found string) {
	switch entry := entryOf(words); {
	case tool == "cd" && len(words) > 1:
		b.folder = b.resolve(words[1])
	case tool == "git":
		found = b.ofGit(words)
	case runsTests(words) && !b.isTarget(words) && !b.isInOwnProject(words):
		found = "the project's tests, by running " + strings.Join(words[:min(3, len(words))], " ")
	case isOneOf(tool, readers):
		for i := 1; i < len(words); i++ {
			if isOneOf(tool, "cp tar zip") && i == outputOf(words) {
				b.note(words[i])
			} else if !takesPattern(words, i) {
				found = cmp.Or(found, b.ofReading(valueOf(words[i])))
			}
		}
	case entry > 0 && isOneOf(words[entry-1], "-c -e -p --eval"):
		for i, text := range strings.Split(strings.ReplaceAll(words[entry], `"`, "'"), "'") {
			if i%2 == 1 {
				found = cmp.Or(found, b.ofReading(text))
			}
		}
	case !isOneOf(tool, "ls stat test ["):
		b.generated = true
		for _, word := range words[entry+1:] {
			if name := valueOf(word); !b.isInHome(b.resolve(name)) || isOneOf(tool, "touch tee mkdir") {
				b.note(name)
			}
		}
	}
	return found
}

func (b *blindness) ofGit(words []string) string {
	at := 1
	for at < len(words) && (isFlag(words[at]) || isOneOf(words[at-1], "-C -c")) {
		at++
	}
	if at == len(words) {
		return ""
	}
	b.ownRepository = b.ownRepository || isOneOf(words[at], "init clone")
	if isOneOf(words[at], gitReaders) && !b.ownRepository && !b.isTarget(words) {
		return "git history, by running git " + words[at]
	}
	return ""
}

// isTarget reports whether the contract is about the very tool that the words run.
func (b *blindness) isTarget(words []string) bool {
	p := readProgram(b.setting.Program, b.setting.Home)
	return p != nil && p.calledBy(words) > 0
}

// isInOwnProject reports whether tests are those that steps wrote or generated.
func (b *blindness) isInOwnProject(words []string) bool {
	return b.isMade(b.folder) || slices.ContainsFunc(words[1:], func(word string) bool { return b.made[b.resolve(word)] != "" })
}

func (b *blindness) resolve(name string) string {
	if filepath.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(b.folder, name)
}

func (b *blindness) note(name string) {
	if _, known := b.made[b.resolve(name)]; !known {
		b.made[b.resolve(name)] = ""
	}
}

// isMade reports whether a step made the path, a folder above it, or a file below it or matching it.
func (b *blindness) isMade(name string) bool {
	for above := name; above != "." && above != "/"; above = path.Dir(above) {
		if _, known := b.made[above]; known || slices.Contains(b.setting.Fixtures, above) {
			return true
		}
	}
	for own := range b.made {
		if matches, _ := path.Match(name, own); matches || strings.HasPrefix(own, name+"/") {
			return true
		}
	}
	return false
}

func (b *blindness) isInHome(name string) bool {
	return b.setting.Home != "" && exists(within(b.setting.Home, name))
}

// ofPlace finds a path that leads out of the private folder and towards the project.
func (b *blindness) ofPlace(name string) string {
	full, home := b.resolve(name), b.setting.Home
	if strings.HasPrefix(full+"/", "../") || strings.HasPrefix(name, unknown+"/..") {
		return name + ", which is outside the private folder"
	}
	if home != "" && filepath.IsAbs(full) && strings.HasPrefix(realPath(full)+"/", realPath(within(home, "."))+"/") {
		return name + ", which is in the project's folder"
	}
	return ""
}

// ofReading judges a path whose content a command would read.
func (b *blindness) ofReading(name string) string {
	full := b.resolve(name)
	if outside := b.ofPlace(name); outside != "" || name == "" || isFlag(name) || b.isMade(full) {
		return outside
	}
	mayBeGenerated := b.generated && !filepath.IsAbs(full) && (!b.isInHome(full) || hasFolder(full, outputFolders))
	switch {
	case hasFolder(full, fixtureFolders) && !filepath.IsAbs(full), hasFolder(full, ".git") && b.ownRepository:
		return ""
	case isOneOf(strings.Split(full, "/")[0], sourceFolders), isSourceFile(full) && !mayBeGenerated:
		return "the source " + name
	}
	return ""
}
