package command

import (
	"path"
	"slices"
	"strings"
)

// What counts as source, and what reads it.
const (
	sourceEndings = ".go .js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte .py .rb .php .java .kt .scala .cs .rs .swift " +
		".c .h .cc .cpp .hpp .ex .exs .dart .lua .diff .patch"
	scriptEndings  = ".sh .pl"
	sourceFolders  = "src test tests __tests__ internal .git"
	outputFolders  = "out output dist build gen generated site public"
	fixtureFolders = "fixtures fixture testdata"

	searchers = "grep egrep fgrep rg ag ack sed awk gawk jq"
	readers   = searchers +
		" cat tac head tail less more nl od xxd hexdump strings bat diff cmp cut wc sort uniq base64 dd cp tar zip find vi vim nano"

	gitReaders = "log diff show blame annotate grep reflog shortlog whatchanged " +
		"cat-file rev-list ls-files ls-tree format-patch diff-tree archive"
	testRunners = "pytest py.test unittest tox nox jest vitest mocha ava rspec phpunit ctest bats"
	testCallers = "go cargo npm pnpm yarn bun deno make just mvn mvnw gradle gradlew dotnet mix rake swift node"
)

func isSourceFile(name string) bool {
	return isOneOf(strings.ToLower(path.Ext(name)), sourceEndings+" "+scriptEndings)
}

// IsSourceFixture reports whether a fixture is source, a diff or git history. A script may be one, since steps may run it.
func IsSourceFixture(name string) bool {
	name = strings.ToLower(name)
	return isOneOf(path.Ext(name), sourceEndings) || hasFolder(name+"/", ".git")
}

func hasFolder(name, folders string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(part string) bool { return isOneOf(part, folders) })
}

// valueOf gives the path in --file=path.
func valueOf(word string) string {
	if name, value, found := strings.Cut(word, "="); found && (isFlag(name) || name == "if") {
		return value
	}
	return word
}

// takesPattern reports whether a word is what grep, sed or their like look for, and so no path.
func takesPattern(words []string, at int) bool {
	if !isOneOf(toolName(words[0]), searchers) || isFlag(words[at]) {
		return false
	}
	if slices.Contains(words, "-e") || slices.Contains(words, "-f") {
		return words[at-1] == "-e"
	}
	return !slices.ContainsFunc(words[1:at], func(word string) bool { return !isFlag(word) })
}

// outputOf finds the word that cp, tar or zip writes to.
func outputOf(words []string) int {
	if toolName(words[0]) == "cp" {
		return len(words) - 1
	}
	return slices.Index(words, "-C") + 1
}

func runsTests(words []string) bool {
	tool, entry := toolName(words[0]), entryOf(words)
	if name := path.Base(words[entry]); isOneOf(name, testRunners) || isSourceFile(name) && isTestFile(words[entry]) {
		return true
	}
	if tool == "node" {
		return slices.Contains(words[:max(entry, min(2, len(words)))], "--test")
	}
	at := slices.IndexFunc(words[1:], func(word string) bool { return !isFlag(word) && word != "run" }) + 1
	return isOneOf(tool, testCallers) && at > 0 && (isOneOf(words[at], "test tests check nextest") || strings.HasPrefix(words[at], "test:"))
}

func isTestFile(name string) bool {
	base := path.Base(name)
	return hasFolder(name, "test tests __tests__") && !path.IsAbs(name) ||
		strings.HasPrefix(base, "test_") || strings.Contains(base, "_test.") || strings.Contains(base, ".test.")
}
