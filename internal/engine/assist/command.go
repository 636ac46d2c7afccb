package assist

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/redact"
)

// prompt gives the question as one text. The data is a single line of JSON, so no text in it can pass for a heading.
func (q question) prompt() string {
	return strings.TrimSpace(q.instructions) + "\n\n# Your answer\n\n" +
		"Reply with one JSON object that follows this JSON Schema, and with nothing else. " +
		"All that you need is here: run no command, and read or change no file.\n\n" +
		q.schema(plain) + "\n\n# The data\n\n" + q.data + "\n"
}

// askCommand never quotes the command, which may hold a key and on a server is the operator's.
func (m *Model) askCommand(ctx context.Context, q question) (answer, error) {
	ctx = contain.Outside(ctx) // The command is the operator's, and needs its own credentials.
	result, err := proc.Run(ctx, proc.Command{Args: proc.Shell(m.command), Stdin: q.prompt(), Timeout: m.timeout, MaxOutput: maxAnswerBytes})
	switch {
	case err != nil:
		return nil, errors.New("the command could not be started")
	case result.TimedOut:
		return nil, fmt.Errorf("the command timed out after %s (REFEREE_MODEL_TIMEOUT)", m.timeout)
	case result.ExitCode == proc.ShellNotFound || result.ExitCode == proc.ShellCannotRun:
		return nil, fmt.Errorf("the command was not found, or cannot be run (exit %d); check --assist-command", result.ExitCode)
	case result.ExitCode != 0:
		return nil, fmt.Errorf("the command exited with %d%s",
			result.ExitCode, m.lastWords(cmp.Or(strings.TrimSpace(result.Stderr), result.Stdout)))
	case len(result.Stdout) > maxAnswerBytes:
		return nil, errOversized()
	}
	if said := q.find(result.Stdout, 0); said != nil {
		return said, nil
	}
	if strings.TrimSpace(result.Stdout) == "" {
		return nil, errors.New("the command wrote nothing to its standard output" + m.lastWords(result.Stderr))
	}
	return nil, errors.New("the answer is malformed: the command's output lacks the JSON that was asked for" + m.lastWords(result.Stdout))
}

// lastWords quotes the last line of some output, without the secrets that the command may have inherited.
func (m *Model) lastWords(output string) string {
	var inherited redact.Secrets
	inherited.AddFromEnvironment(slices.Concat(os.Environ(), strings.Fields(m.command)))
	output = strings.TrimSpace(m.secrets.Text(inherited.Known(output)))
	if output == "" {
		return ""
	}
	return ": " + m.quote(output[strings.LastIndex(output, "\n")+1:], 160)
}

// find gives the last answer in an agent's output: bare, in a code fence, amid prose, or within the JSON that reports its run.
func (q question) find(output string, depth int) (last answer) {
	const deepest = 4
	for start := strings.Index(output, "{"); start >= 0 && depth <= deepest; start = strings.Index(output, "{") {
		var value json.RawMessage
		err := json.NewDecoder(strings.NewReader(output[start:])).Decode(&value)
		if syntax, is := errors.AsType[*json.SyntaxError](err); is {
			output = output[start+max(int(syntax.Offset)-1, 1):]
			continue
		} else if err != nil {
			break
		}
		output = output[start+len(value):]
		if said := q.within(value, depth); said != nil {
			last = said
		}
	}
	return last
}

// within gives the answer that an object is, or that one of its fields holds.
func (q question) within(object json.RawMessage, depth int) answer {
	if said := q.read(object); said != nil {
		return said
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(object, &fields) // It has been decoded once.
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		text := string(fields[name])
		_ = json.Unmarshal(fields[name], &text) // What is no string stays as it is written.
		if said := q.find(text, depth+1); said != nil {
			return said
		}
	}
	return nil
}

// programOf names a command's proposals by its program, since its arguments and variables may hold a key.
func programOf(command string) string {
	const longest = 60
	for word := range strings.FieldsSeq(command) {
		if strings.Contains(word, "=") && !strings.ContainsAny(word, `"'\$`+"`") {
			continue
		}
		name := filepath.Base(word)
		if len(name) <= longest && programName().MatchString(name) && !strings.Contains(word, "=") && redact.Text(name) == name {
			return name
		}
		break
	}
	return "a command"
}

var programName = lazy.Regexp(`^\w[\w.+-]*$`)
