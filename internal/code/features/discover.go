package features

import (
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// naming says how surely a file's name and place make it a source.
type naming int

const (
	noSource naming = iota
	// perhapsSource is any file in a folder of specs or use cases, where notes and plans lie too.
	perhapsSource
	sureSource
)

// IsSpecName reports whether a file has the name that a tool gives to the spec in a feature's folder.
func IsSpecName(base string) bool {
	return slices.Contains([]string{"spec.md", "requirements.md", "description.md", "bugfix.md"}, plainName(base))
}

// plainName gives a name in lower case, with .md for each extension of Markdown.
func plainName(name string) string {
	if name = strings.ToLower(name); path.Ext(name) == ".markdown" || path.Ext(name) == ".mdx" {
		return strings.TrimSuffix(name, path.Ext(name)) + ".md"
	}
	return name
}

var declaresRequirement = lazy.Regexp(`(?m)^\W*(?:FR|REQ)-\d`)

// isLoneSpec reports whether a file of any name stands for the spec of a feature's folder.
func (s *Set) isLoneSpec(name string) bool {
	if folder := path.Dir(name); path.Ext(plainName(name)) != ".md" || path.Base(path.Dir(folder)) != "specs" || s.hasSpecIn(folder) {
		return false
	}
	text, _ := s.code.Read(name) // What cannot be read declares nothing.
	return declaresRequirement().MatchString(text)
}

func namingOf(name string) naming {
	lower := "/" + plainName(name)
	base, extension := path.Base(lower), path.Ext(lower)
	isData := slices.Contains([]string{".yaml", ".yml", ".json"}, extension)
	switch {
	case extension != ".md" && !isData, base == "readme.md", strings.HasSuffix(base, ".steps.md"),
		isData && slices.Contains(wordsOf(base), "openapi"):
		return noSource
	case base == "spec.md", strings.HasPrefix(base, "uc-"), strings.HasSuffix(base, ".spec.md"),
		(base == "requirements.md" || base == "bugfix.md") && path.Base(path.Dir(path.Dir(lower))) == "specs":
		return sureSource
	case IsSpecName(base) && (strings.Contains(lower, "spec") || strings.Contains(lower, "/contracts/")),
		strings.Contains(lower, "use-cases/"), path.Base(path.Dir(lower)) == "specs" && extension == ".md":
		return perhapsSource
	}
	return noSource
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("/._- ", r) })
}

// hasSpecIn reports whether a folder is a feature's own.
func (s *Set) hasSpecIn(folder string) bool {
	return slices.ContainsFunc([]string{"spec.md", "requirements.md", "bugfix.md"}, func(name string) bool {
		return s.code.Has(path.Join(folder, name))
	})
}

// archiveAround gives the folder of finished or withdrawn features that a file lies in. A feature may itself be called archive.
func (s *Set) archiveAround(name string) string {
	if strings.Contains("/"+name, "/openspec/specs/") {
		return "" // Those are all in force.
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		isNamed := slices.Contains([]string{"archive", "archived", "archives"}, strings.ToLower(strings.TrimLeft(path.Base(folder), "._")))
		if isNamed && !s.hasSpecIn(folder) && !strings.Contains(folder, "/changes/") || strings.HasSuffix(folder, "/changes/archive") {
			return folder
		}
	}
	return ""
}

var blank = lazy.Regexp(`\[[A-Za-z#][^\]\n]{2,}\](?:[^(\[]|$)|\{\{[^}\n]+\}\}|<[A-Za-z!][^>\n]*>|\b(?:X{3}|N{3})\b`)

// isBlankForm needs two signs: a template's name, and blanks where the words would be.
func isBlankForm(name string, f *Feature) bool {
	if words := wordsOf(name); !slices.Contains(words, "template") && !slices.Contains(words, "templates") {
		return false
	}
	if f == nil || len(f.Requirements) == 0 {
		return !slices.Contains([]string{"specs", "spec"}, path.Base(path.Dir(path.Dir(name)))) || isOnlyTemplate(path.Base(path.Dir(name)))
	}
	blanks := 0
	for _, r := range f.Requirements {
		if blank().MatchString(r.GetText()) {
			blanks++
		}
	}
	return blank().MatchString(f.GetTitle()) ||
		blanks == len(f.Requirements) && isOnlyTemplate(path.Base(path.Dir(name))) || isInToolFolder(name)
}

func isOnlyTemplate(folder string) bool {
	return slices.Equal(wordsOf(folder), []string{"template"}) || strings.HasPrefix(folder, "_") || strings.HasPrefix(folder, "000")
}

// isInToolFolder reports whether a file lies in a folder of templates that is not among the specs, as in .kiro/settings/templates.
func isInToolFolder(name string) bool {
	before, _, found := strings.Cut("/"+name, "/templates/")
	return found && !strings.Contains(before+"/", "/specs/")
}

// isCompanion reports whether a file only goes with a source: a checklist on it, or what Referee wrote for it.
func (s *Set) isCompanion(name string) bool {
	if folder := path.Dir(name); path.Base(folder) == "checklists" && (s.hasSpecIn(path.Dir(folder)) || isInToolFolder(name)) {
		return true
	}
	for _, suffix := range []string{"-mapping.md", "-validation.md"} {
		if stem, found := strings.CutSuffix(name, suffix); found && (s.code.Has(stem+".openapi.yaml") || s.code.Has(stem+".openapi.json")) {
			return true
		}
	}
	text, _ := s.code.Read(name) // What cannot be read is tried as a source, which says why.
	return check.IsReport(text) || strings.Contains(text, openapi.RecordStart)
}

// isBesideBlankForm reports whether a file, such as tasks.md, is part of a template.
func (s *Set) isBesideBlankForm(name string) bool {
	return isInToolFolder(name) || slices.ContainsFunc(s.Passed, func(file PassedOver) bool {
		return file.Reason == pb.Reason_REASON_TEMPLATE && IsSpecName(path.Base(file.Path)) && path.Dir(file.Path) == path.Dir(name)
	})
}

// IsBlank reports whether a requirement is still a template's, such as "System MUST [specific capability]".
func IsBlank(text string) bool {
	_, rest, _ := strings.Cut(text, "MUST")
	return strings.HasPrefix(strings.TrimPrefix(strings.TrimSpace(rest), "be able to "), "[")
}
