package proof

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// command gives a shell command that runs the test, from the top of the code base.
func (t *test) command() string {
	result := slices.Concat(t.failed, t.passed)[0]
	tools, folder, _ := strings.Cut(result.Project, " in ")
	result.Path = strings.TrimPrefix(result.Path, folder+"/")
	line := strings.Join(lists.Map(t.commandWords(tools, strings.TrimPrefix(t.File.Path, folder+"/"), result), shellWord), " ")
	if folder != "" {
		line = "cd " + shellWord("./"+folder) + " && " + line
	}
	return redact.Text(line)
}

// commandWords takes the name of the toolchain that ran the test, and paths within its project.
func (t *test) commandWords(tools, file string, result toolchain.TestResult) []string {
	place := file + ":" + strconv.Itoa(t.Line)
	switch language := t.File.Language; {
	case language == syntax.Go:
		pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(result.Name), "/", "$/^") + "$"
		return []string{"go", "test", "./" + strings.TrimPrefix(path.Dir(file), "."), "-run", pattern}
	case language == syntax.Python && t.IsExample:
		return []string{"python", "-m", "pytest", "--doctest-modules", file}
	case language == syntax.Python:
		return []string{"python", "-m", "pytest", strings.Join(append([]string{file}, append(t.Titles(), t.Name)...), "::")}
	case language == syntax.Rust && t.IsExample:
		return []string{"cargo", "test", "--doc", t.Name}
	case language == syntax.Rust:
		return []string{"cargo", "test", t.Name}
	case language == syntax.CSharp:
		return []string{"dotnet", "test", "--filter", "FullyQualifiedName~" + strings.Join(t.Titles(), "+") + "." + t.Name}
	case language == syntax.Ruby && strings.HasSuffix(file, "_spec.rb"):
		return []string{"rspec", place}
	case language == syntax.Ruby:
		return []string{"ruby", "-Ilib:test", file, "-n", "/" + regexp.QuoteMeta(result.Name) + "$/"}
	case language == syntax.PHP && (t.Parent == nil || t.Parent.IsInName):
		return []string{"vendor/bin/pest", "--filter", regexp.QuoteMeta(t.Name), file}
	case language == syntax.PHP:
		return []string{"vendor/bin/phpunit", "--filter", regexp.QuoteMeta(t.Name), file}
	case language == syntax.Gherkin:
		return scenarioWords(tools, place, result)
	case tools == "Gradle":
		return []string{"gradle", "test", "--tests", "*" + cmp.Or(t.Titles()...) + "*"}
	case language == syntax.Java || language == syntax.Kotlin:
		return []string{"mvn", "test", "-Dtest=" + strings.Join(t.Titles(), "$") + "#" + t.Name}
	}
	return []string{"npm", "test", "--", file, "-t", regexp.QuoteMeta(cmp.Or(result.Name, t.Name))}
}

func scenarioWords(tools, place string, result toolchain.TestResult) []string {
	switch {
	case path.Ext(result.Path) == ".py":
		return []string{"python", "-m", "pytest", result.Path + "::" + result.Name}
	case tools == "Python":
		return []string{"python", "-m", "behave", place}
	case tools == "Gradle":
		return []string{"gradle", "test"}
	case tools == "Java":
		return []string{"mvn", "test", "-Dcucumber.features=" + place}
	}
	return []string{"npx", "cucumber-js", place}
}

func shellWord(word string) string {
	if strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789_-./:=") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
