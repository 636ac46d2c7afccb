package trace

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/openapi"
)

const howToExclude = "To leave it out, pass --exclude PATH."

// untraced is a file that is named as a source is, and gives no rows.
type untraced struct {
	path   string
	reason pb.Reason
	cause  string
	// err is set if the file is unread, and not left out.
	err error
}

// naming says how surely a file's name and place make it a source.
type naming int

const (
	noSource naming = iota
	// perhapsSource is any file in a folder of specs or use cases, where notes and plans lie too.
	perhapsSource
	sureSource
)

func isSpecName(base string) bool {
	return slices.Contains([]string{"spec.md", "requirements.md", "description.md"}, plainName(base))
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
func (j *job) isLoneSpec(name string) bool {
	if folder := path.Dir(name); path.Ext(plainName(name)) != ".md" || path.Base(path.Dir(folder)) != "specs" || j.hasSpecIn(folder) {
		return false
	}
	text, _ := j.code.Read(name) // What cannot be read declares nothing.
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
		base == "requirements.md" && path.Base(path.Dir(path.Dir(lower))) == "specs":
		return sureSource
	case isSpecName(base) && (strings.Contains(lower, "spec") || strings.Contains(lower, "/contracts/")),
		strings.Contains(lower, "use-cases/"), path.Base(path.Dir(lower)) == "specs" && extension == ".md":
		return perhapsSource
	}
	return noSource
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("/._- ", r) })
}

// hasSpecIn reports whether a folder is a feature's own.
func (j *job) hasSpecIn(folder string) bool {
	return j.code.Has(path.Join(folder, "spec.md")) || j.code.Has(path.Join(folder, "requirements.md"))
}

// archiveAround gives the folder of finished or withdrawn features that a file lies in. A feature may itself be called archive.
func (j *job) archiveAround(name string) string {
	if strings.Contains("/"+name, "/openspec/specs/") {
		return "" // Those are all in force.
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		isNamed := slices.Contains([]string{"archive", "archived", "archives"}, strings.ToLower(strings.TrimLeft(path.Base(folder), "._")))
		if isNamed && !j.hasSpecIn(folder) && !strings.Contains(folder, "/changes/") || strings.HasSuffix(folder, "/changes/archive") {
			return folder
		}
	}
	return ""
}

var blank = lazy.Regexp(`\[[A-Za-z#][^\]\n]{2,}\](?:[^(\[]|$)|\{\{[^}\n]+\}\}|<[A-Za-z!][^>\n]*>|\b(?:X{3}|N{3})\b`)

// isBlankForm needs two signs: a template's name, and blanks where the words would be.
func isBlankForm(name string, s *source) bool {
	if words := wordsOf(name); !slices.Contains(words, "template") && !slices.Contains(words, "templates") {
		return false
	}
	if s == nil || len(s.rows) == 0 {
		return !slices.Contains([]string{"specs", "spec"}, path.Base(path.Dir(path.Dir(name)))) || isOnlyTemplate(path.Base(path.Dir(name)))
	}
	blanks := 0
	for _, r := range s.rows {
		if blank().MatchString(r.GetText()) {
			blanks++
		}
	}
	return blank().MatchString(s.GetTitle()) || blanks == len(s.rows) && isOnlyTemplate(path.Base(path.Dir(name))) || isInToolFolder(name)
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
func (j *job) isCompanion(name string) bool {
	if folder := path.Dir(name); path.Base(folder) == "checklists" && (j.hasSpecIn(path.Dir(folder)) || isInToolFolder(name)) {
		return true
	}
	for _, suffix := range []string{"-mapping.md", "-validation.md"} {
		if stem, found := strings.CutSuffix(name, suffix); found && (j.code.Has(stem+".openapi.yaml") || j.code.Has(stem+".openapi.json")) {
			return true
		}
	}
	text, _ := j.code.Read(name) // What cannot be read is tried as a source, which says why.
	return check.IsReport(text) || strings.Contains(text, openapi.RecordStart)
}

func (j *job) discover(ctx context.Context) error {
	for _, name := range j.code.Files {
		if naming := namingOf(name); (naming != noSource || j.isLoneSpec(name)) && !j.isCompanion(name) {
			j.take(ctx, name, naming)
		}
	}
	if len(j.sources) == 0 {
		none := refusal.At(refusal.DocumentMissing, nil,
			"no requirements were found; a trace looks for spec.md, requirements.md under specs/, specs/*.md and UC-* use cases")
		return cmp.Or(append(j.unreadSources(), ctx.Err(), none)...)
	}
	for _, r := range j.rows {
		key := ids.Key(r.GetId())
		j.byID[key] = append(j.byID[key], r)
	}
	specs := lists.Map(j.sources, func(s *source) *links.Spec { return &s.linked })
	j.linker = links.New(specs)
	j.bySource = newNamer(j.byID, func(r *row) []string { return []string{r.source.name()} })
	j.findContracts(ctx)
	return ctx.Err()
}

var obliges = lazy.Regexp(`\b(?:MUST|SHALL)\b|(?m)^work_type:`)

func (j *job) take(ctx context.Context, name string, naming naming) {
	if folder := j.archiveAround(name); folder != "" {
		j.untraced = append(j.untraced, untraced{path: folder + "/", reason: pb.Reason_REASON_RETIRED, cause: "it holds archived specs"})
		return
	}
	s, err := j.readSource(ctx, name)
	text, unreadable := j.code.Read(name)
	isMeant := naming == sureSource || unreadable != nil || obliges().MatchString(text)
	switch {
	case isBlankForm(name, s):
		j.untraced = append(j.untraced, untraced{path: name, reason: pb.Reason_REASON_TEMPLATE, cause: "it is a blank form"})
	case err == nil && len(s.rows) > 0:
		j.sources, j.rows = append(j.sources, s), append(j.rows, s.rows...)
	case err != nil && (s != nil || isMeant && !refusal.Has(err, refusal.SourceInvalid)):
		j.untraced = append(j.untraced, untraced{name, pb.Reason_REASON_MALFORMED, causeOf(name, err), err})
	case isMeant:
		err = cmp.Or(err, error(refusal.In(refusal.DocumentMissing, name, "no requirements were found in it")))
		j.untraced = append(j.untraced, untraced{name, pb.Reason_REASON_NOT_UNDERSTOOD, causeOf(name, err), err})
	}
}

// causeOf words an error without the name of the file that it is listed under.
func causeOf(name string, err error) string {
	if refused, ok := errors.AsType[*refusal.Error](err); ok && refused.Location.GetPath() == name && refused.Location.GetLine() == 0 {
		return refused.Message
	}
	return err.Error()
}

func (j *job) unreadSources() (errs []error) {
	for _, file := range j.untraced {
		if file.err != nil {
			errs = append(errs, file.err)
		}
	}
	return errs
}

// isBesideBlankForm reports whether a file, such as tasks.md, is part of a template.
func (j *job) isBesideBlankForm(name string) bool {
	return isInToolFolder(name) || slices.ContainsFunc(j.untraced, func(file untraced) bool {
		return file.reason == pb.Reason_REASON_TEMPLATE && isSpecName(path.Base(file.path)) && path.Dir(file.path) == path.Dir(name)
	})
}
