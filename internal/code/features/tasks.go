package features

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/ids"
)

const bullets = markdown.TypedBullets + " "

var (
	boxPattern = lazy.Regexp(`^[` + bullets + `]*(?:[\[［][ xX×✓✔✅]{0,3}[\]］]|[☐☑☒✅])`)
	// taskPattern gives a task's box, if that is empty, and its id.
	taskPattern = lazy.Regexp(`^(?:(\[[ ~/-]?\]|☐)|\[ ?[xX×✓✔✅]\x{fe0f}? ?\]|[☑☒✅]\x{fe0f}?)\s*\**\[?([A-Za-z]{0,4}-?\d+(?:\.\d+)*[a-z]?)?`)
	// optionalPattern matches Kiro's star after the box, and the word itself.
	optionalPattern = lazy.Regexp(`^\[.?\]\\?\*\s|(?i:[(\[]optional[)\]])`)
	storyPattern    = lazy.Regexp(`\[(US-?\d+)\]`)
	// citedWhole captures the numbers of "Requirements: 2, 3", which stand for all their criteria.
	citedWhole = lazy.Regexp(`(?i)^[\W_]*requirements?[*_]*: *(\d+(?:, *\d+)*)[\W_]*$`)
)

// IDLength bounds the first words that stand for a task without an id.
const IDLength = 40

// Task is an item of a tasks file.
type Task struct {
	// ID is its own, or else its first words.
	ID string
	At *pb.Location
	// Details are the bullets under it that have no box.
	Text    string
	Details []string
	// IsOptional says that the feature may be done without it.
	IsOpen, IsOptional bool
	// Story is the Spec Kit story that it is for, such as US1.
	Story string
	// Requirements are those that it cites.
	Requirements []*Requirement
	// Files are those that it says are there once it is done.
	Files []string
	// IsHedged says that it only may make what it names.
	IsHedged bool
	// Parts are the tasks under it.
	Parts []*Task

	gone []string
}

// IsTicked reports whether it claims to be done.
func (t *Task) IsTicked() bool { return !t.IsOpen }

// IsOwed reports whether it stands between a feature and done. One that only gathers others is as done as they are.
func (t *Task) IsOwed() bool {
	onlyWaitsForOptional := slices.ContainsFunc(t.Parts, func(part *Task) bool { return part.IsOpen }) &&
		slices.ContainsFunc(t.Parts, (*Task).IsTicked) && !slices.ContainsFunc(t.Parts, (*Task).IsOwed)
	return t.IsOpen && !t.IsOptional && !onlyWaitsForOptional
}

// Wording gives its text with its details.
func (t *Task) Wording() string { return strings.Join(append([]string{t.Text}, t.Details...), "\n") }

// typed gives one form to the ways in which a path and the signs around it are typed.
var typed = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("：", ": ", "，", ", ", "、", ", ", "；", "; ", "。", ". ", "（", " (", "）", ") ", "［", "[", "］", "]",
		"“", `"`, "”", `"`, "‘", "'", "’", "'", `\`, "/")
})

// ReadTasks gives the tasks of a file, each before those under it.
func ReadTasks(ctx context.Context, document *pb.Document) ([]*Task, error) {
	text, err := workspace.Text(document)
	if err != nil {
		return nil, err
	}
	blocks, err := markdown.Parse(ctx, document.GetPath(), text)
	return tasksIn(document.GetPath(), blocks, nil), err
}

func tasksIn(name string, blocks []*markdown.Block, parent *Task) (tasks []*Task) {
	for _, block := range blocks {
		latest := parent
		// Boxes without Markdown's bullets are lines of one block, so each such line starts a task.
		lines := block.Text.Lines
		for len(lines) > 0 && (block.Kind == markdown.Item || block.Kind == markdown.Paragraph) {
			first, end := lines[0], len(block.Text.Plain)
			for lines = lines[1:]; len(lines) > 0; lines = lines[1:] {
				if boxPattern().MatchString(block.Text.Plain[lines[0].Offset:]) {
					end = lines[0].Offset
					break
				}
			}
			at := first.In(name)
			if first.Offset == 0 {
				at = block.In(name)
			}
			line := typed().Replace(norm.NFC.String(strings.TrimLeft(block.Text.Plain[first.Offset:end], bullets)))
			if t := newTask(line, at); t != nil {
				tasks, latest = append(tasks, t), t
				parent.adopt(t)
			} else if parent != nil {
				parent.addDetail(line)
			}
		}
		tasks = append(tasks, tasksIn(name, block.Children, latest)...)
	}
	return tasks
}

func newTask(line string, at *pb.Location) *Task {
	// The star that Kiro escapes has become a slash with all other backslashes.
	line = strings.Replace(line, "]/* ", "]* ", 1)
	head := taskPattern().FindStringSubmatch(strings.Replace(line, "]* ", "] ", 1))
	if head == nil {
		return nil
	}
	_, text, _ := strings.Cut(strings.Replace(line, "]* ", "] ", 1), head[0])
	t := &Task{At: at, IsOpen: head[1] != "", Text: strings.TrimLeft(text, "]:. ")}
	t.ID, t.IsOptional = cmp.Or(head[2], check.Excerpt(t.Text, IDLength)), optionalPattern().MatchString(line)
	if story := storyPattern().FindStringSubmatch(line); story != nil {
		t.Story = story[1]
	}
	if t.Files, t.gone = filesOf(t.Text); hedgePattern().MatchString(line) {
		t.Files, t.IsHedged = nil, true
	}
	return t
}

func (t *Task) adopt(part *Task) {
	if t != nil {
		t.Parts, part.IsOptional = append(t.Parts, part), part.IsOptional || t.IsOptional
	}
}

func (t *Task) addDetail(line string) {
	promised, gone := filesOf(line)
	if t.Details, t.gone = append(t.Details, line), append(t.gone, gone...); !t.IsHedged && !hedgePattern().MatchString(line) {
		t.Files = append(t.Files, promised...)
	}
}

// findTasks reads each tasks file, and gives its tasks to the features in its folder.
func (s *Set) findTasks(ctx context.Context) {
	for _, name := range s.code.Files {
		if !IsTasksFile(name) || s.archiveAround(name) != "" || s.isBesideBlankForm(name) {
			continue
		}
		document, err := s.code.Document(name)
		var tasks []*Task
		if err == nil {
			tasks, err = ReadTasks(ctx, document)
		}
		if err != nil {
			s.UnreadTasks = append(s.UnreadTasks, PassedOver{name, pb.Reason_REASON_UNREADABLE, CauseOf(name, err), err})
		}
		s.Tasks = append(s.Tasks, tasks...)
		for _, f := range s.byFolder[path.Dir(name)] {
			f.Tasks = append(f.Tasks, tasks...)
			for _, t := range tasks {
				t.Requirements = append(t.Requirements, s.citedBy(t, f)...)
			}
		}
	}
}

// IsTasksFile reports whether a file is named as a list of tasks.
func IsTasksFile(name string) bool { return strings.EqualFold(path.Base(name), "tasks.md") }

func (s *Set) citedBy(t *Task, f *Feature) (cited []*Requirement) {
	keys := s.Linker.KeysIn(t.Wording())
	for _, detail := range t.Details {
		if match := citedWhole().FindStringSubmatch(detail); match != nil {
			keys = append(keys, lists.Map(strings.Split(match[1], ","), func(number string) string { return ids.Key("REQ-" + number) })...)
		}
	}
	for _, key := range keys {
		if r := f.byKey[key]; r != nil && !slices.Contains(cited, r) {
			cited = append(append(cited, r), r.Parts...)
		}
	}
	return cited
}
