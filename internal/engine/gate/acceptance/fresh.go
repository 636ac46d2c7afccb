package acceptance

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// noteLine matches a line such as "Status: done", which is about a criterion and no part of it.
var noteLine = lazy.Regexp(`(?i)^\W*(?:status|state|priority|owner|notes?|tests?|evidence|(?:verified|covered|tested) by|result)\W*:`)

// wording gives the words of what a criterion asks for, without ticks, layout and punctuation.
func (c *criterion) wording() []string {
	lines := slices.DeleteFunc(slices.Clone(c.details), noteLine().MatchString)
	return strings.FieldsFunc(strings.ToLower(c.title+" "+strings.Join(lines, " ")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("<>=≤≥", r)
	})
}

// freshIn gives the criteria of a spec that the change adds or rewrites, each with the tests that it named in the base.
func (j *judge) freshIn(ctx context.Context, s *sheet) map[*criterion][]testName {
	change := j.Code.Change
	if change == nil || change.Files[s.path] == nil {
		return nil
	}
	var before []*criterion
	if written, found := change.ReadBase(ctx, change.BaseName(s.path)); found && change.BaseName(s.path) != "" {
		if old, err := readSheet(ctx, s.path, workspace.TextDocument(s.path, written)); err == nil {
			before = old.criteria
		}
	}
	wordings, fresh := lists.Map(before, (*criterion).wording), map[*criterion][]testName{}
	for _, c := range s.criteria {
		now := c.wording()
		namesTest := len(lists.FlatMap(c.tests, j.catalogue.named)) > 0
		if slices.ContainsFunc(wordings, func(old []string) bool {
			// To name its test after it does not rewrite it.
			return slices.Equal(old, now) || namesTest && len(old) > 0 && slices.Equal(old, now[:min(len(old), len(now))])
		}) {
			continue
		}
		fresh[c] = nil
		if old := lists.Find(before, func(old *criterion) bool { return old.id == c.id }); old != nil {
			fresh[c] = old.tests
		}
	}
	return fresh
}

// past is what the base has in the files that the change touches.
type past struct {
	// code holds the essence of each test and function.
	code  map[string]bool
	links links.Links
	// files holds the base's files by path, and current the change's, as far as claims have needed them.
	files, current map[string]*syntax.File
}

func (j *judge) readPast() *past {
	p := &past{code: map[string]bool{}, files: map[string]*syntax.File{}, current: map[string]*syntax.File{}}
	var marks []*links.Marks
	for _, version := range j.Before() {
		file := syntax.Parse(version.Path, version.Text)
		p.files[file.Path] = file
		if found := j.linker.Scan(file); found != nil {
			marks = append(marks, found)
		}
		for _, test := range testcases.Scan(file).Runnable() {
			p.code[j.essence(file, links.Mark{Test: test})] = true
		}
		for _, function := range syntax.Functions(file) {
			p.code[j.essence(file, links.Mark{Declared: function.Line})] = true
		}
	}
	p.links = links.Gather(marks)
	return p
}

// onlyLabels reports whether the change offers, for a criterion that it writes, a test or function that it leaves as it was.
func (j *judge) onlyLabels(one claim, c *criterion) bool {
	namedBefore, isFresh := j.fresh[c]
	if !isFresh || slices.Contains(lists.FlatMap(namedBefore, j.catalogue.named), one.Test) {
		return false
	}
	if j.Code.Change.Files[one.Path] == nil { // A mark there is old, so only the criterion's own text can be new.
		marks, _ := j.Links.Of(&c.sheet.Spec, c.names...)
		return !slices.Contains(marks, one.Mark)
	}
	if j.past == nil {
		j.past = j.readPast()
	}
	if j.past.current[one.Path] == nil {
		j.past.current[one.Path] = j.Code.Parse(one.Path)
	}
	essence := j.essence(j.past.current[one.Path], one.Mark)
	marks, _ := j.past.links.Of(&c.sheet.Spec, c.names...)
	return j.past.code[essence] &&
		!slices.ContainsFunc(marks, func(old links.Mark) bool { return j.essence(j.past.files[old.Path], old) == essence })
}

// essence gives the code of a marked test or function without its layout, comments, name and labels.
func (j *judge) essence(file *syntax.File, mark links.Mark) string {
	if test := mark.Test; test != nil {
		labels, cases := []string{test.Name}, ""
		for _, tag := range test.Tags {
			if name := testcases.TagName(tag.Text); text.OneOf(name, "parametrize", "case", "test_case") || strings.HasSuffix(name, "Source") {
				cases += squeeze(tag.Text)
			} else if tag.Line >= test.Line {
				labels = append(labels, tag.Text)
			}
		}
		return cases + codeOn(file, test.Line, test.EndLine, labels...)
	}
	function := lists.Find(syntax.Functions(file), func(f *syntax.Function) bool { return f.Line == mark.Declared })
	if function == nil {
		return ""
	}
	// A decorator such as login_required may be the whole of the work.
	working := lists.Filter(function.Decorators, func(decorator string) bool { return j.linker.KeysIn(decorator) == nil })
	return squeeze(strings.Join(working, "")) + codeOn(file, function.Line, function.EndLine, function.Name)
}

func codeOn(file *syntax.File, first, last int, labels ...string) string {
	code := squeeze(strings.Join(lists.Map(syntax.TokensOn(syntax.Tokenize(file), first, last), func(t syntax.Token) string {
		return t.Text
	}), ""))
	for _, label := range labels {
		code = strings.Replace(code, squeeze(label), "", 1)
	}
	return code
}

// squeeze makes source comparable with tokens.
func squeeze(source string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("\"'`\\,;{}", r) {
			return -1
		}
		return r
	}, source)
}
