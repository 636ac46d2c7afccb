// Package assist asks a language model for proposals. It judges nothing: what the
// model says is checked, and then saved for a person to read.
package assist

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
)

var (
	failed = rules.Warning("assist.failed", "The model gave no usable answer.",
		"The result is what it would be without a model. Check the command, or the `REFEREE_MODEL` variables, and run again.")
	dropped = rules.Warning("assist.dropped", "A model's proposal did not pass its checks.",
		"A proposal is used only if it passes Referee's own checks. Write the pin or the steps yourself, or ask again.")
	proposed = rules.Note("assist.proposed", "A model's proposals were kept, for a person to review.",
		"Later runs follow what was saved, and a model can be wrong. Review it before you commit it.")
	unasked = rules.Note("assist.not-asked", "There was nothing to ask a model.",
		"Nothing was left open, so nothing was sent to the model. Leave out `--assist`.")
)

// Settings say where a model answers, as the operator wrote them. A command is asked in place of the endpoint.
type Settings struct{ URL, Name, Key, Timeout, Context, Command string }

// FromEnvironment reads the settings of this process. The command, which may be empty, comes only from its flags.
func FromEnvironment(command string) Settings {
	get := func(name string) string { return strings.TrimSpace(os.Getenv(name)) }
	return Settings{
		URL: get("REFEREE_MODEL_URL"), Name: get("REFEREE_MODEL"), Key: get("REFEREE_MODEL_KEY"), Timeout: get("REFEREE_MODEL_TIMEOUT"),
		Context: get("REFEREE_MODEL_CONTEXT"), Command: command,
	}
}

// Model is a command, or an OpenAI-compatible endpoint with the model to ask there. Each run opens its own.
type Model struct {
	url, name, key, command string
	timeout                 time.Duration
	// context is the tokens that a question and its answer may have together.
	context int
	dialect dialect
	secrets redact.Secrets
}

// Open checks the settings, and sends nothing. The error is a refusal, and quotes none of them.
func (s Settings) Open() (*Model, error) {
	const shortestSecret, leastContext = 4, 2048
	m := &Model{name: programOf(s.Command), command: s.Command, dialect: bounded}
	timeout, context := cmp.Or(s.Timeout, "10m"), cmp.Or(s.Context, "100000")
	if s.Command == "" {
		if err := s.checkEndpoint(); err != nil {
			return nil, err
		}
		// People also give the whole address of the call.
		m.url, m.name, m.key = strings.TrimSuffix(strings.TrimRight(s.URL, "/"), "/chat/completions"), s.Name, s.Key
		timeout, context = cmp.Or(s.Timeout, "2m"), cmp.Or(s.Context, "4096")
	}
	var err error
	if m.timeout, err = time.ParseDuration(timeout); err != nil {
		m.timeout, _ = time.ParseDuration(timeout + "s") // What is not a number either gives 0.
	}
	if m.timeout <= 0 || m.timeout > time.Hour {
		return nil, refusal.Invalid("REFEREE_MODEL_TIMEOUT takes a duration of up to 1h, such as 90s")
	}
	if m.context, err = strconv.Atoi(context); err != nil || m.context < leastContext {
		return nil, refusal.Invalid("REFEREE_MODEL_CONTEXT takes a number of tokens from %d, such as 32768", leastContext)
	}
	m.context = min(m.context, largestContext)
	if len(s.Key) >= shortestSecret {
		m.secrets.Add(s.Key)
	}
	return m, nil
}

func (s Settings) checkEndpoint() error {
	switch address, err := url.Parse(s.URL); {
	case s.URL == "" || s.Name == "":
		return refusal.Invalid("--assist needs a model: set REFEREE_MODEL_URL and REFEREE_MODEL, and REFEREE_MODEL_KEY if it takes a key, " +
			"or name a coding agent with --assist-command. With a server, its operator does so there")
	case err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https":
		return refusal.Invalid("REFEREE_MODEL_URL must be a base URL, such as http://127.0.0.1:11434/v1")
	case address.User != nil || address.RawQuery != "":
		return refusal.Invalid("REFEREE_MODEL_URL may hold no credential or query; put the key in REFEREE_MODEL_KEY")
	case !isShortLine(s.Name) || strings.ContainsFunc(s.Key, isUnprintable):
		return refusal.Invalid("REFEREE_MODEL and REFEREE_MODEL_KEY must each be one short line")
	}
	return nil
}

func isUnprintable(r rune) bool { return !unicode.IsPrint(r) }

func isShortLine(text string) bool {
	const longest = 200
	return text != "" && len(text) <= longest && !strings.ContainsFunc(text, isUnprintable)
}

// quote makes the model's own words fit to show: masked, short and on one line.
func (m *Model) quote(text string, longest int) string {
	text = strings.Join(strings.FieldsFunc(m.secrets.Text(text), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	// Closing a gap may have put a secret together.
	if runes := []rune(m.secrets.Known(text)); len(runes) > longest {
		return `"` + string(runes[:longest]) + `…"`
	}
	return `"` + m.secrets.Known(text) + `"`
}

// mostListed keeps an answer from flooding the report.
const mostListed = 50

// notices tell what became of a question. They go into the report, and into no file.
type notices struct {
	list  []*pb.Finding
	drops int
}

func (n *notices) add(rule check.Rule, remedy, format string, args ...any) {
	n.list = append(n.list, rule.Finding(&pb.Finding{Message: fmt.Sprintf(format, args...), Remedy: remedy}))
}

func (n *notices) drop(subject string, at *pb.Location, cause string) {
	n.drops++
	if n.drops > mostListed {
		return
	}
	n.list = append(n.list, dropped.Finding(&pb.Finding{
		Message: fmt.Sprintf("The proposal for %s was dropped: %s.", subject, cause), Subjects: []string{subject}, Location: at,
	}))
}

func (n *notices) unanswered(left []string) {
	if len(left) > 0 {
		n.add(failed, "", "The model proposed nothing for %s.", check.Excerpt(strings.Join(left, ", "), 400))
	}
}

func (n *notices) settled() []*pb.Finding {
	if n.drops > mostListed {
		n.add(dropped, "", "Dropped too, and not listed: %s.", check.Count(n.drops-mostListed, "proposal"))
	}
	return check.Settle(n.list)
}

var rules check.RuleSet

// Rules lists every kind of notice that assistance gives.
func Rules() []check.Rule { return rules }
