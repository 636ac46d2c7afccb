package hook_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/door/hook"
)

func TestEventsAreReadInEveryEncoding(t *testing.T) {
	const event = `{"session_id": "a", "status": 7}`
	for _, input := range []string{event, "\ufeff" + event + "\r\n", "\xff\xfe" + strings.Join(strings.Split(event, ""), "\x00") + "\x00"} {
		if got, err := hook.ReadEvent(t.Context(), strings.NewReader(input)); err != nil || got.SessionID != "a" {
			t.Errorf("%q gave %+v, %v", input, got, err)
		}
	}
	for input, isBad := range map[string]bool{"": false, "[1]": true, "{": true, "stop": true} {
		if _, err := hook.ReadEvent(t.Context(), strings.NewReader(input)); (err != nil) != isBad {
			t.Errorf("%q gave %v", input, err)
		}
	}
}

func TestCopilotsStartIsKnownWithoutAName(t *testing.T) {
	s := newSitting(t).works("dirty from the start")
	s.event = hook.Event{CamelSessionID: "a", Folder: s.Dir, Source: "new"}
	s.stops("", "").event.Source = ""
	s.stops("", "").works("bluff").stops("failure 1", "")
}

func TestAnAnswerFitsEveryAgent(t *testing.T) {
	long := "First\n" + strings.Repeat("é", 20_000) + "\n" + strings.Repeat(`"\"<`+"\u2028\n", 5000)
	for _, agent := range hook.Agents {
		output := agent.Output(hook.Event{}, hook.Answer{Hold: long, Notice: long})
		limit := map[bool]int{false: 10_000, true: 17_000}[agent.Name == "copilot"] // It has the reason twice.
		if len(output) > limit || !json.Valid([]byte(output)) || !strings.Contains(output, `"First\né`) || !strings.Contains(output, "(cut)") {
			t.Errorf("%s got %d bytes: %.200s", agent.Name, len(output), output)
		}
	}
}

func TestClaudesHookAnswersWhoeverRunsIt(t *testing.T) {
	claude, _ := hook.Named("claude")
	const inVSCode = `{"decision":"block","hookSpecificOutput":{"decision":"block","hookEventName":"Stop","reason":"a"},"reason":"a"}`
	for want, event := range map[string]hook.Event{
		`{"decision":"block","reason":"a"}`: {}, inVSCode: {Timestamp: "1"},
		`{"decision":"block","followup_message":"a","reason":"a"}`: {ConversationID: "1"},
	} {
		if got := claude.Output(event, hook.Answer{Hold: "a"}); got != want+"\n" {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
