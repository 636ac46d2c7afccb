// Package assist asks a language model for proposals. It judges nothing: what the
// model says is checked, and then saved for a person to read.
package assist

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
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
		"The result is what it would be without a model. Check `REFEREE_MODEL_URL`, `REFEREE_MODEL` and the key, and run again.")
	dropped = rules.Warning("assist.dropped", "A model's proposal did not pass its checks.",
		"A proposal is used only if it passes Referee's own checks. Write the pin or the steps yourself, or ask again.")
	proposed = rules.Note("assist.proposed", "A model's proposals were kept, for a person to review.",
		"Later runs follow what was saved, and a model can be wrong. Review it before you commit it.")
	unasked = rules.Note("assist.not-asked", "There was nothing to ask a model.",
		"Nothing was left open, so nothing was sent to the model. Leave out `--assist`.")
)

// Settings say where a model answers, as the operator wrote them.
type Settings struct{ URL, Name, Key, Timeout string }

// FromEnvironment reads the settings of this process.
func FromEnvironment() Settings {
	get := func(name string) string { return strings.TrimSpace(os.Getenv(name)) }
	return Settings{
		URL: get("REFEREE_MODEL_URL"), Name: get("REFEREE_MODEL"), Key: get("REFEREE_MODEL_KEY"), Timeout: get("REFEREE_MODEL_TIMEOUT"),
	}
}

// Model is an OpenAI-compatible endpoint, with the model to ask there.
type Model struct {
	url, name, key string
	timeout        time.Duration
	secrets        redact.Secrets
}

// Open checks the settings, and sends nothing. The error is a refusal, and quotes none of them.
func (s Settings) Open() (*Model, error) {
	const longestName, shortestSecret = 200, 4
	refuse := func(message string) (*Model, error) {
		return nil, refusal.At(refusal.RequestInvalid, nil, "%s", message)
	}
	timeout, err := time.ParseDuration(cmp.Or(s.Timeout, "2m"))
	if err != nil {
		timeout, _ = time.ParseDuration(s.Timeout + "s") // What is not a number either gives 0.
	}
	switch address, err := url.Parse(s.URL); {
	case s.URL == "" || s.Name == "":
		return refuse("--assist needs a model: set REFEREE_MODEL_URL and REFEREE_MODEL, and REFEREE_MODEL_KEY if it takes a key. " +
			"With a server, its operator sets them there")
	case err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https":
		return refuse("REFEREE_MODEL_URL must be a base URL, such as http://127.0.0.1:11434/v1")
	case address.User != nil || address.RawQuery != "":
		return refuse("REFEREE_MODEL_URL may hold no credential or query; put the key in REFEREE_MODEL_KEY")
	case len(s.Name) > longestName || strings.ContainsFunc(s.Name+s.Key, func(r rune) bool { return !unicode.IsPrint(r) }):
		return refuse("REFEREE_MODEL and REFEREE_MODEL_KEY must each be one short line")
	case timeout <= 0 || timeout > time.Hour:
		return refuse("REFEREE_MODEL_TIMEOUT takes a duration of up to 1h, such as 90s")
	}
	// People also give the whole address of the call.
	base := strings.TrimSuffix(strings.TrimRight(s.URL, "/"), "/chat/completions")
	m := &Model{url: base, name: s.Name, key: s.Key, timeout: timeout}
	if len(s.Key) >= shortestSecret {
		m.secrets.Add(s.Key)
	}
	return m, nil
}

// quote makes the endpoint's own words fit to show: masked, short and on one line.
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
