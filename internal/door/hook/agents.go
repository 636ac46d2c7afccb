// Package hook judges a coding agent's work when the agent is about to stop, and answers in the agent's own contract.
package hook

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
)

// Agent is a coding agent's contract for hooks.
type Agent struct {
	Name, Title string
	// Settings is the file, in the project, that names its hooks.
	Settings string
	// folderVariable names the folder in which the agent was started. The event's own follows the agent's shell.
	folderVariable string
	// IsMute says that a stop hook has no message that the agent is sure to show the person.
	IsMute bool
	words  func(Answer) object
}

type object = map[string]any

// Agents lists those whose contracts are known.
var Agents = []Agent{
	{Name: "claude", Title: "Claude Code", Settings: ".claude/settings.json", folderVariable: "CLAUDE_PROJECT_DIR", words: deciding("block")},
	{Name: "codex", Title: "Codex", Settings: ".codex/hooks.json", words: deciding("block")},
	{Name: "gemini", Title: "Gemini CLI", Settings: ".gemini/settings.json", folderVariable: "GEMINI_PROJECT_DIR", words: deciding("deny")},
	{Name: "copilot", Title: "Copilot", Settings: ".github/hooks/referee.json", words: copilotWords},
	{Name: "cursor", Title: "Cursor", Settings: ".cursor/hooks.json", folderVariable: "CURSOR_PROJECT_DIR", IsMute: true, words: cursorWords},
	{Name: "kiro", Title: "Kiro", Settings: ".kiro/hooks/referee.json", IsMute: true, words: deciding("block")},
}

// Names lists the agents by name.
func Names() []string { return lists.Map(Agents, func(agent Agent) string { return agent.Name }) }

// Named finds an agent, in any letter case.
func Named(name string) (agent Agent, found bool) {
	agent = lists.Find(Agents, func(agent Agent) bool { return strings.EqualFold(agent.Name, name) })
	return agent, agent.Name != ""
}

// Answer is what comes of a stop. The zero value lets the turn end in silence.
type Answer struct {
	// Hold sends the agent back to work with this text.
	Hold string `json:"hold,omitempty"`
	// Notice is for the person.
	Notice string `json:"notice,omitempty"`
}

func deciding(decision string) func(Answer) object {
	return func(answer Answer) object {
		words := object{}
		if answer.Hold != "" {
			words["decision"], words["reason"] = decision, answer.Hold
		}
		if answer.Notice != "" {
			words["systemMessage"] = answer.Notice
		}
		return words
	}
}

// copilotWords suits both the CLI and VS Code, which load the same file.
func copilotWords(answer Answer) object {
	words := deciding("block")(answer)
	if answer.Hold != "" {
		words["hookSpecificOutput"] = object{"hookEventName": "Stop", "decision": "block", "reason": answer.Hold}
	} else {
		words["type"], words["message"] = "progress", answer.Notice // The CLI shows such a line, and reads no decision from it.
	}
	return words
}

func cursorWords(answer Answer) object {
	words := object{}
	if answer.Hold != "" {
		words["followup_message"] = answer.Hold
	}
	if answer.Notice != "" {
		words["user_message"] = answer.Notice
	}
	return words
}

// Output words an answer as one line of JSON, or as nothing.
func (a Agent) Output(event Event, answer Answer) string {
	if answer == (Answer{}) {
		return ""
	}
	answer = Answer{Hold: fitted(answer.Hold, mostHoldBytes), Notice: fitted(answer.Notice, mostNoticeBytes)}
	words := a.words(answer)
	// Cursor and Copilot also run the hooks of Claude Code, whose own events have neither of these fields.
	if a.Name == "claude" && event.ConversationID != "" {
		maps.Copy(words, cursorWords(answer))
	} else if a.Name == "claude" && event.Timestamp != nil {
		maps.Copy(words, copilotWords(answer))
	}
	return encoded(words)
}

// Together these stay under 10,000 bytes of JSON. Claude Code takes that many characters, and no agent is known to take less.
const (
	mostHoldBytes   = 7000
	mostNoticeBytes = 2500
)

// fitted cuts a text at the end of a line, after it has cut each long line.
func fitted(text string, limit int) string {
	const widestLine, cut = 600, "… (cut)\n"
	var out strings.Builder
	for line := range strings.Lines(text) {
		if len(line) > widestLine {
			line = check.Excerpt(strings.TrimSuffix(line, "\n"), widestLine) + "\n"
		}
		if limit -= len(encoded(line)); limit < len(cut) {
			return out.String() + cut
		}
		out.WriteString(line)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func encoded(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It is given only plain data.
	return out.String()
}
