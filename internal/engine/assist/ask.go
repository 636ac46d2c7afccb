package assist

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
)

const (
	maxAnswerBytes = 2 << 20
	// largestContext keeps a question under 1 MiB, however large the context.
	largestContext = 300_000
	// mostTopics is the most that one part asks about, since a model's answer has a limit of its own.
	mostTopics = 100
	// mostFailures is how many calls may fail in a row before the rest are not tried.
	mostFailures = 3
	// framing is the tokens of a chat template and of the data's own keys.
	framing = 100
)

// question keeps Referee's instructions apart from the users' text, which goes as JSON.
type question struct {
	instructions, data string
	schema             func(dialect) string
	// lists names the fields of the answer, which must have at least one.
	lists []string
}

// answer has the members of each list, which are read one by one so that a bad one costs no other.
type answer map[string][]json.RawMessage

// errTooLong marks a failure that a smaller question may not meet.
var errTooLong = errors.New("the model's limit of tokens")

// read gives the answer that a JSON value is, or nil.
func (q question) read(value []byte) (found answer) {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(value, &fields) // Anything but an object has no fields.
	for _, name := range q.lists {
		var members []json.RawMessage
		if json.Unmarshal(fields[name], &members) == nil && members != nil {
			if found == nil {
				found = answer{}
			}
			found[name] = members
		}
	}
	return found
}

// tokens errs on the high side for common tokenizers: three bytes of ASCII make one, and three of other text make two.
func tokens(text string) int {
	thirds := len(text)
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			thirds++
		}
	}
	return thirds/3 + 1
}

// topic is one thing to ask about.
type topic struct {
	id string
	// data is how the question states it, and text is its words.
	data any
	text string
	// cost is the tokens of its data and of a likely answer.
	cost int
}

func newTopic(id, text string, data any, answerTokens int) topic {
	return topic{id, data, text, tokens(asJSON(data)) + answerTokens}
}

func idsOf(topics []topic) []string { return lists.Map(topics, func(t topic) string { return t.id }) }

func wordsOf(topics []topic) string {
	return strings.Join(lists.Map(topics, func(t topic) string { return t.text }), "\n")
}

// interview is a question about many topics, which is asked in as many parts as the model's context calls for.
type interview struct {
	instructions string
	topics       []topic
	// background is the tokens of all that a part would be sent with, if there were room.
	background int
	// write gives the question about a part, with background of up to room tokens.
	write func(topics []topic, room int) question
	// take is given each answer before the next part is written.
	take func(topics []topic, said answer)
	// remedy says what a failure leaves the user with.
	remedy string
}

// conduct asks part after part, and tells of those that fail. The error is the context's.
func (m *Model) conduct(ctx context.Context, in interview, told *notices) error {
	room := m.context - tokens(in.instructions) - framing
	parts, failures := in.split(room, told), 0
	for len(parts) > 0 && failures < mostFailures {
		next := parts[0]
		parts = parts[1:]
		q := in.write(next.topics, next.room-costOf(next.topics))
		said, err := m.ask(ctx, q)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
			failures = 0
			in.take(next.topics, said)
		case errors.Is(err, errTooLong) && len(next.topics) > 1:
			half, less := len(next.topics)/2, min(next.room, tokens(q.data)+costOf(next.topics))*2/3
			parts = slices.Insert(parts, 0, part{next.topics[:half], less}, part{next.topics[half:], less})
		default:
			failures++
			told.add(failed, in.remedy, "Assistance failed: %v. It was asked about %s.", err, listed(idsOf(next.topics)))
		}
	}
	if left := lists.FlatMap(parts, func(p part) []string { return idsOf(p.topics) }); len(left) > 0 {
		told.add(failed, in.remedy, "After %d failures in a row, nothing was asked about %s.", failures, listed(left))
	}
	return nil
}

// part is the topics of one call, and the tokens for them, their answers and their background.
type part struct {
	topics []topic
	room   int
}

func costOf(topics []topic) (cost int) {
	for _, t := range topics {
		cost += t.cost
	}
	return cost
}

// split packs the topics in order. They take what the whole background leaves, or else three fifths of the room.
func (in interview) split(room int, told *notices) (parts []part) {
	share, used := max(room-in.background, room*3/5), 0
	var tooLong []string
	for _, t := range in.topics {
		if t.cost > room {
			tooLong = append(tooLong, t.id)
			continue
		}
		if len(parts) == 0 || used+t.cost > share || len(parts[len(parts)-1].topics) == mostTopics {
			parts, used = append(parts, part{room: room}), 0
		}
		last := &parts[len(parts)-1]
		last.topics, used = append(last.topics, t), used+t.cost
	}
	if len(tooLong) > 0 {
		told.add(failed, "Set REFEREE_MODEL_CONTEXT to the model's context, if that is larger.",
			"The question about %s would not fit the model's context, so it was not sent.", listed(tooLong))
	}
	return parts
}

func listed(names []string) string { return check.Excerpt(strings.Join(names, ", "), 120) }

// ask makes one call. The error says, fit to be shown, what the model did.
func (m *Model) ask(ctx context.Context, q question) (answer, error) {
	if m.command != "" {
		return m.askCommand(ctx, q)
	}
	return m.askEndpoint(ctx, q)
}

func errOversized() error {
	return fmt.Errorf("the answer is larger than the limit of %d MiB", maxAnswerBytes>>20)
}
