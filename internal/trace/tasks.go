package trace

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/markdown"
)

var (
	tickedPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\[[xX✓✔]\]\s*\**\[?([A-Za-z]{0,4}-?\d+(?:\.\d+)*[a-z]?)?`)
	})
	filePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\.?[\w@()\[\]+-][\w@.()\[\]+-]*/)*[\w.\[\]+-]*[\w\]]\.(?:go|[cm]?[jt]sx?|py|rs|java|kt|rb|php|cs|cpp|[ch]|swift|vue|svelte|sql|proto|ya?ml|json|toml|md|html|s?css|sh|prisma|tf)$`)
	})
	// A task that takes a file away, or only may make it, promises no file.
	goesAwayPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:delet|remov|renam|mov|drop|replac|deprecat|merg|consolidat)(?:e[sd]?|ed|ing|s)?\b|\b(?:skipped|n/a|not needed|optional|if needed|e\.g|or similar)\b`)
	})
)

func checkTasks(ctx context.Context, pass *check.Pass, j *job) error {
	byBase := map[string][]string{}
	for _, name := range j.code.Files {
		byBase[path.Base(name)] = append(byBase[path.Base(name)], "/"+name)
	}
	ticked := 0
	for _, name := range j.code.Files {
		if !strings.EqualFold(path.Base(name), "tasks.md") || strings.Contains("/"+name, "/archive/") || strings.Contains("/"+name, "/templates/") {
			continue
		}
		text, err := j.code.Read(name)
		var blocks []*markdown.Block
		if err == nil {
			blocks, err = markdown.Parse(ctx, name, text)
		}
		if err != nil {
			pass.Block("%v", err)
			return ctx.Err()
		}
		// A task may name a file from the top, from its own folder, or from a project in between.
		exists := func(file string) bool {
			return j.code.Exists(file) || j.code.Exists(path.Join(path.Dir(name), file)) || slices.ContainsFunc(byBase[path.Base(file)], func(known string) bool {
				return strings.HasSuffix(known, "/"+file)
			})
		}
		ticked += judgeTasks(pass, name, blocks, exists)
	}
	if ticked == 0 {
		pass.Skip("no tasks.md has a ticked task")
	} else {
		pass.Evidence("%s, %s missing", check.Count(ticked, "ticked task"), check.Count(pass.Findings(), "file"))
	}
	return nil
}

func judgeTasks(pass *check.Pass, name string, blocks []*markdown.Block, exists func(string) bool) (ticked int) {
	for _, block := range blocks {
		ticked += judgeTasks(pass, name, block.Children, exists)
		head := tickedPattern().FindStringSubmatch(block.Text.Plain)
		if block.Kind != markdown.Item || head == nil {
			continue
		}
		id := head[1]
		if ticked++; id == "" {
			id = check.Excerpt(strings.TrimSpace(block.Text.Plain[len(head[0]):]), 40)
		}
		for _, file := range promisedFiles(block.Text.Plain) {
			if !exists(file) {
				pass.Report(taskFileMissing, &pb.Finding{
					Message: fmt.Sprintf("The task %s is ticked, and %s does not exist.", id, file), Remedy: "Do the task, mend the file's name in it, or untick it.",
					Subjects: []string{id, file}, Location: block.In(name),
				})
			}
		}
	}
	return ticked
}

// promisedFiles gives the files that a task says are there once it is done.
func promisedFiles(task string) (files []string) {
	var prose []string
	for _, word := range strings.Fields(task) {
		isCode := strings.Contains(word, "`")
		file := strings.TrimPrefix(strings.Trim(strings.TrimRight(word, ".,;:)"), "`\"'(*"), "./")
		// Node.js is no file, so a bare name must be in code or in lower case.
		if filePattern().MatchString(file) && !strings.Contains(file, "..") && (isCode || strings.Contains(file, "/") || file == strings.ToLower(file) && !strings.HasSuffix(file, ".js")) {
			files = append(files, file)
		} else {
			prose = append(prose, word)
		}
	}
	// "Add a delete endpoint in api.go" takes nothing away, so only the task's opening counts, and remarks at its end.
	const opening = 6
	words := slices.DeleteFunc(prose, func(word string) bool { return strings.HasPrefix(word, "[") || strings.ContainsAny(word, "0123456789") })
	_, remark, _ := strings.Cut(strings.Join(words, " "), "(")
	if at := goesAwayPattern().FindStringIndex(strings.Join(words[:min(len(words), opening)], " ")); at != nil && at[0] <= 1 || goesAwayPattern().MatchString(remark) && !strings.Contains(remark, ",") {
		return nil
	}
	return files
}
