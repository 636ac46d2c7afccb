package hook

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/base/workspace"
)

// Event is what an agent sends on standard input, in every agent's spelling.
type Event struct {
	Name           string   `json:"hook_event_name"`
	CamelName      string   `json:"hookEventName"`
	SessionID      string   `json:"session_id"`
	CamelSessionID string   `json:"sessionId"`
	ConversationID string   `json:"conversation_id"`
	Folder         string   `json:"cwd"`
	Roots          []string `json:"workspace_roots"`
	Status         string   `json:"status"`
	StopReason     string   `json:"stopReason"`
	Source         string   `json:"source"`
	Prompt         *string  `json:"prompt"`
	Timestamp      any      `json:"timestamp"`
	LoopCount      any      `json:"loop_count"`
	Generation     string   `json:"generation_id"`
	Transcript     string   `json:"transcript_path"`
	IsContinued    bool     `json:"stop_hook_active"`
	Reply          string   `json:"last_assistant_message"`
}

// patience is how long an agent gets to send its event. One that has none may leave the pipe open.
const patience = 5 * time.Second

// ReadEvent reads one JSON object, after any byte order mark. No input is an event with nothing in it.
func ReadEvent(ctx context.Context, input io.Reader) (Event, error) {
	type result struct {
		event Event
		err   error
	}
	read := make(chan result, 1)
	go func() {
		var r result
		decoded := transform.NewReader(io.LimitReader(input, workspace.MaxDocumentBytes), unicode.BOMOverride(transform.Nop))
		r.err = json.NewDecoder(decoded).Decode(&r.event)
		read <- r
	}()
	select {
	case <-ctx.Done():
		return Event{}, context.Cause(ctx)
	case <-time.After(patience):
		return Event{}, nil
	case r := <-read:
		// A field whose type has changed in a later release of the agent must not switch the hook off.
		odd, isOdd := errors.AsType[*json.UnmarshalTypeError](r.err)
		if r.err == nil || errors.Is(r.err, io.EOF) || isOdd && odd.Field != "" {
			return r.event, nil
		}
		return Event{}, fmt.Errorf("the agent's event is no JSON object: %w", r.err)
	}
}

func (e Event) session() string { return cmp.Or(e.ConversationID, e.SessionID, e.CamelSessionID) }

func (e Event) name() string { return strings.ToLower(cmp.Or(e.Name, e.CamelName)) }

// identity is the same for all hooks of one stop. It is empty unless something must differ at the next stop: the time,
// the number of the loop, or the length of the transcript.
func (e Event) identity() string {
	var length int64
	if info, err := os.Stat(e.Transcript); err == nil && info.Mode().IsRegular() {
		length = info.Size()
	}
	if e.Timestamp == nil && e.LoopCount == nil && length == 0 {
		return ""
	}
	return fmt.Sprintf("%.8x %d", sha256.Sum256([]byte(encoded(e))), length)
}

// isStart reports whether a session or a turn begins. Copilot's own events have no name.
func (e Event) isStart() bool {
	if e.name() == "" {
		return e.CamelSessionID != "" && e.StopReason == "" && (e.Source != "" || e.Prompt != nil)
	}
	return text.OneOf(e.name(), "sessionstart", "agentspawn", "userpromptsubmit", "userpromptsubmitted", "beforeagent", "beforesubmitprompt")
}

// isStop is false where a person or an error ended the turn, since the agent then claims nothing.
func (e Event) isStop() bool {
	return text.OneOf(e.name(), "", "stop", "agentstop", "afteragent") && !text.OneOf(e.Status, "aborted", "error")
}
