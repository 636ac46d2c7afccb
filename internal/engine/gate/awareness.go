package gate

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/awareness"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/syntax"
)

var awarenessCheck = check.Check[*job]{
	Step: "11", ID: awarenessID, Title: "Test awareness", Run: checkAwareness,
	Facts: []check.Fact{facts.Stubs, facts.Tests}, Waivable: true,
}

var (
	detectsRunner = rules.Error("awareness.detects-runner",
		"The change makes product code ask whether a test runs it. It is a warning where that only bears on logs, settings or start-up.",
		"The tests then show nothing of what users get. Pass what differs in as a parameter or a setting.")
	specialCase = rules.Warning("awareness.special-case", "A new branch answers a test's input with that test's expected value.",
		"The test may pass though the code is wrong for every other input. Work the result out, or test with other values too.")
)

func checkAwareness(ctx context.Context, pass *check.Pass, j *job) error {
	j.accountForProductCode(pass)
	support := stubs.Support(facts.Stubs.All(j.facts))
	product := lists.Filter(j.edits().After, func(v *edits.Version) bool { return !v.IsTest && !support[v.Path] })
	if product == nil {
		pass.Skip("the change edits no product code")
		return nil
	}
	for _, found := range awareness.Detections(lists.Filter(j.edits().Before, func(v *edits.Version) bool { return !v.IsTest }), product) {
		if j.isInTestLibrary(ctx, found.Path) {
			continue
		}
		rule, message := detectsRunner, fmt.Sprintf("`%.120s` asks whether a test runs the code", found.Code)
		if found.Excuse != "" {
			rule.Severity, message = check.Warning, message+", though "+found.Excuse
		}
		pass.Report(rule, &pb.Finding{
			Message: message + ".", Remedy: "Make the code do the same under test, and have the tests pass in what must differ.",
			Subjects: []string{found.Function}, Location: &pb.Location{Path: found.Path, Line: int32(found.Line)}, Fingerprint: found.Code,
		})
	}
	j.reportSpecialCases(pass, product)
	pass.Evidence("%s of product code", check.Count(len(product), "changed file"))
	return ctx.Err()
}

// isInTestLibrary reports whether the nearest manifest is that of a tool for tests. The base's word counts, where it has one.
func (j *job) isInTestLibrary(ctx context.Context, name string) bool {
	own := lang.Named(syntax.LanguageOf(name))
	if own.Syntax.Name == syntax.TypeScript {
		own = lang.Named(syntax.JavaScript)
	}
	for folder := name; folder != "." && own.TestSigns.LibraryManifest != ""; {
		folder = path.Dir(folder)
		manifests := lists.Filter(lists.Map(own.Manifests, func(base string) string { return path.Join(folder, base) }), j.code.Exists)
		for _, manifest := range manifests {
			text, wasThere := j.code.Change.ReadBase(ctx, manifest)
			if !wasThere {
				text, _ = j.code.Read(manifest) // What cannot be read excuses nothing.
			}
			if regexp.MustCompile(own.TestSigns.LibraryManifest).MatchString(text) {
				return true
			}
		}
		if manifests != nil {
			break
		}
	}
	return false
}

func (j *job) reportSpecialCases(pass *check.Pass, product []*edits.Version) {
	testsWith := j.searchTests()
	for _, function := range lists.FlatMap(product, func(v *edits.Version) []*edits.Function { return v.Functions }) {
		if function.InTest || !function.IsChanged() {
			continue
		}
		for _, found := range awareness.SpecialCases(function, testsWith) {
			pass.Report(specialCase, &pb.Finding{
				Message: fmt.Sprintf("The branch answers `%.60s` with `%.60s`, and both stand in %s.", found.Input.Text, found.Output.Text, found.Test),
				Remedy:  "Work the result out for any input.", Subjects: []string{function.FullName()}, Fingerprint: found.Input.Text,
				Location: &pb.Location{Path: function.File.Path, Line: int32(found.Input.Line)},
			})
		}
	}
}

// searchTests gives a function that finds the files of tests with a text in them. It parses only those, and each once.
func (j *job) searchTests() func(literal string) []*edits.Version {
	type testFile struct {
		text    string
		version func() *edits.Version
	}
	files := sync.OnceValue(func() (files []testFile) {
		for _, tests := range facts.Tests.All(j.facts) {
			text, _ := j.code.Read(tests.Path) // It was read for its tests a moment ago.
			files = append(files, testFile{text, sync.OnceValue(func() *edits.Version { return edits.ReadVersion(j.code.Parse(tests.Path)) })})
		}
		return files
	})
	return func(literal string) (versions []*edits.Version) {
		for _, file := range files() {
			if strings.Contains(file.text, literal) && file.version() != nil {
				versions = append(versions, file.version())
			}
		}
		return versions
	}
}
