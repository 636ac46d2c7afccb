package yamltree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/refusal"
)

// MaxDepth is the deepest nesting that a document may have.
const MaxDepth = 200

var errTooDeep = errors.New("too deep")

// Parse reads the one YAML or JSON document in text. An empty text gives a nil
// Node. The error is a refusal, or the context's.
func Parse(ctx context.Context, path, text string) (*Node, error) {
	root, err := parseEither(ctx, path, text)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	return root, nil
}

// parseEither gives JSON its own parser, since YAML's rejects some valid JSON
// (surrogate pairs, long keys) and needs several times the memory for it.
func parseEither(ctx context.Context, path, text string) (*Node, error) {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return parseYAML(ctx, path, text)
	}
	root, err := parseJSON(ctx, path, text)
	refused, _ := errors.AsType[*refusal.Error](err)
	if refused == nil || refused.Reason != refusal.DocumentMalformed || strings.HasSuffix(strings.ToLower(path), ".json") {
		return root, err
	}
	return parseYAML(ctx, path, text) // YAML's flow style starts with a brace too.
}

func parseYAML(ctx context.Context, path, text string) (*Node, error) {
	root, err := load(ctx, path, text)
	if root == nil {
		return nil, err
	}
	// With a slip in every key, a whole file reads as one string.
	if root.Kind == yaml.ScalarNode && root.Style == 0 {
		if slip := slipNear(text, root.Line); slip != "" {
			return nil, refusal.At(refusal.DocumentMalformed, place(path, root), "not valid YAML: no key is found%s", slip)
		}
	}
	return flatten(path, root)
}

// load gives the library's tree of the one document in text, or nil if there is none.
func load(ctx context.Context, path, text string) (*yaml.Node, error) {
	limits := loaderlimits.New(loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		if depth > MaxDepth {
			return errTooDeep
		}
		return nil
	}))
	loader, err := yaml.NewLoader(cancellable{ctx, strings.NewReader(text)}, yaml.WithPlugin(limits))
	if err != nil {
		return nil, err
	}
	var root *yaml.Node
	for {
		var document yaml.Node
		if err := loader.Load(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, yamlRefusal(path, text, err)
		}
		if len(document.Content) == 0 || kindOf(document.Content[0]) == Null {
			continue
		}
		if root != nil {
			return nil, refusal.At(refusal.DocumentMalformed, place(path, &document),
				"a second YAML document starts here; keep one to a file%s", slipNear(text, document.Line))
		}
		root = document.Content[0]
	}
}

func place(path string, node *yaml.Node) *pb.Location {
	return &pb.Location{Path: path, Line: int32(node.Line), Column: int32(node.Column)}
}

func yamlRefusal(path, text string, err error) error {
	cause, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return refusal.In(refusal.DocumentMalformed, path, "not valid YAML: %v", err)
	}
	location := &pb.Location{Path: path, Line: int32(cause.Mark.Line), Column: int32(cause.Mark.Column)}
	if errors.Is(err, errTooDeep) || cause.Message == errTooDeep.Error() {
		return tooDeep(location)
	}
	message := cause.Message
	if cause.ContextMsg != "" && cause.ContextMark.Line != cause.Mark.Line {
		message += fmt.Sprintf(" (%s from line %d)", cause.ContextMsg, cause.ContextMark.Line)
	}
	return refusal.At(refusal.DocumentMalformed, location, "not valid YAML: %s%s", message, slipNear(text, cause.Mark.Line))
}

func tooDeep(location *pb.Location) error {
	return refusal.At(refusal.LimitExceeded, location, "nesting is deeper than the limit of %d levels", MaxDepth)
}

// cancellable ends a parse, which takes no context, at its next read.
type cancellable struct {
	ctx    context.Context
	reader io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.reader.Read(p)
}

// A slip is something that keyboards and word processors put where YAML wants plain signs.
type slip struct {
	line   func() *regexp.Regexp
	advice string
}

const (
	oddSpaces      = "\u00a0\u2007\u202f\u3000"
	oddSpaceAdvice = "has a non-breaking or wide space, where YAML takes only plain ones"
	// keyStart is a key, perhaps the first of a list's item. It has no space, so that prose does not match.
	keyStart = `^[ \t]*(?:- +)?["']?[\w$./{}-]+["']?`
)

var (
	wideColon = lazy.Regexp(`(?m)(` + keyStart + `) ?： ?`)
	slips     = []slip{
		{lazy.Regexp(`^ *\t[ \t]*[^\s#]`), "is indented with a tab, where YAML takes only spaces"},
		{lazy.Regexp(`(?:^ *(?:- *)?|` + keyStart + `:)[` + oddSpaces + `]`), oddSpaceAdvice},
		{wideColon, `has a full-width colon, where YAML takes only ": "`},
		{lazy.Regexp(`^ *[*+•‣◦·–—・] `), `has a bullet, where YAML's lists take only "- "`},
		{lazy.Regexp("^```"), "is a Markdown fence, which is no part of YAML"},
		{lazy.Regexp(`^\s*//`), "is a // comment, which neither YAML nor JSON has"},
	}
	title = lazy.Regexp(`^[^\s#/%{\[&!-][^:：]*$`)
)

// slipReach is how many lines after a slip the parser may notice it.
const slipReach = 3

// slipNear names the likely cause of a syntax error at a line, as the end of a message.
func slipNear(text string, errorLine int) string {
	number, atTop := 0, true
	for line := range strings.Lines(text) {
		if number++; number > errorLine {
			break
		}
		isBlank := strings.TrimLeft(line, " \t\n") == "" || line[0] == '#'
		if atTop && !isBlank && number < errorLine && title().MatchString(line) {
			return fmt.Sprintf("; line %d has no key, and a title needs a # before it", number)
		}
		atTop = atTop && isBlank
		for _, s := range slips {
			if number+slipReach >= errorLine && s.line().MatchString(line) {
				return fmt.Sprintf("; line %d %s", number, s.advice)
			}
		}
	}
	return ""
}

// Mend undoes the slips that have one meaning, and keeps every line at its
// number. It is for files that only Referee reads: a contract that other tools
// could not parse must not pass.
func Mend(text string) string {
	for _, space := range oddSpaces {
		text = strings.ReplaceAll(text, string(space), " ")
	}
	if strings.Contains(text, "：") {
		text = wideColon().ReplaceAllString(text, "$1: ")
	}
	// Beside spaces, a tab's width would be a guess.
	if !strings.Contains(text, "\n\t") || spaceIndent().MatchString(text) {
		return text
	}
	return tabIndent().ReplaceAllStringFunc(text, func(tabs string) string { return strings.Repeat("  ", len(tabs)) })
}

var (
	tabIndent   = lazy.Regexp(`(?m)^\t+`)
	spaceIndent = lazy.Regexp(`(?m)^\t* [ \t]*[^\s#]`)
)
