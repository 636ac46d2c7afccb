package wiring

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/door/hook"
)

// Seconds that an agent gives a hook. The stop's is above the hook's own deadline, so that the person is told.
const startSeconds, stopSeconds = 60, 600

// layout is how an agent's settings name a hook.
type layout struct {
	version any
	// starts are the events before the agent's work. A prompt comes before every turn, so edits between turns are the person's.
	starts []string
	stop   string
	entry  func(event, command string, seconds int) any
	// isFlat says that all events share one list.
	isFlat, allowsComments, isAtTop bool
	advice                          string
}

type commandHook struct {
	Type       string `json:"type,omitempty"`
	Command    string `json:"command,omitempty"`
	Bash       string `json:"bash,omitempty"`
	PowerShell string `json:"powershell,omitempty"`
	Timeout    int    `json:"timeout,omitempty"`
	TimeoutSec int    `json:"timeoutSec,omitempty"`
}

func grouped(unitsInASecond int) func(event, command string, seconds int) any {
	return func(_, command string, seconds int) any {
		return map[string]any{"hooks": []commandHook{{Type: "command", Command: command, Timeout: seconds * unitsInASecond}}}
	}
}

var layouts = map[string]layout{
	"claude": {starts: []string{"UserPromptSubmit"}, stop: "Stop", entry: grouped(1)},
	"codex": {
		starts: []string{"UserPromptSubmit"}, stop: "Stop", entry: grouped(1),
		advice: "Codex runs a project's hooks only once you trust them: start it here, and review them with /hooks.",
	},
	"gemini": {starts: []string{"BeforeAgent"}, stop: "AfterAgent", entry: grouped(1000), allowsComments: true},
	"copilot": {
		version: 1, starts: []string{"userPromptSubmitted"}, stop: "agentStop", isAtTop: true,
		entry: func(_, command string, seconds int) any {
			return commandHook{Type: "command", Bash: command, PowerShell: command, TimeoutSec: seconds}
		},
		advice: "For Copilot's cloud agent, install Referee in .github/workflows/copilot-setup-steps.yml.",
	},
	"cursor": {
		version: 1, starts: []string{"sessionStart", "beforeSubmitPrompt"}, stop: "stop", allowsComments: true,
		entry: func(event, command string, seconds int) any {
			if event != "stop" {
				return commandHook{Command: command, Timeout: seconds}
			}
			return struct {
				commandHook
				LoopLimit *int `json:"loop_limit"` // Null lifts Cursor's limit of five in a conversation. Referee keeps its own count.
			}{commandHook: commandHook{Command: command, Timeout: seconds}}
		},
	},
	"kiro": {
		version: "v1", starts: []string{"UserPromptSubmit"}, stop: "Stop", isFlat: true,
		entry: func(event, command string, seconds int) any {
			return struct {
				Name    string      `json:"name"`
				Trigger string      `json:"trigger"`
				Action  commandHook `json:"action"`
				Timeout int         `json:"timeout"`
			}{"Referee at " + event, event, commandHook{Type: "command", Command: command}, seconds}
		},
	},
}

var switchedOff = lazy.Regexp(`"disableAllHooks"\s*:\s*true|"hooksConfig"\s*:\s*\{[^}]*"enabled"\s*:\s*false`)

var disabled = lazy.Regexp(`"enabled"\s*:\s*false`)

func (p *plan) addAgent(agent hook.Agent) error {
	l, name := layouts[agent.Name], path.Join(p.prefix, agent.Settings)
	if l.isAtTop {
		name = agent.Settings
	}
	if l.advice != "" {
		p.notes = append(p.notes, l.advice)
	}
	if agent.IsMute {
		p.notes = append(p.notes, agent.Title+" shows a stop hook's message only in its log. To be told in the chat when work is unverified, "+
			"add --relay to the stop hook's command in "+name+".")
	}
	return p.edit(name, func(text string) (string, error) {
		if switchedOff().MatchString(text) {
			p.notes = append(p.notes, name+" turns all hooks off, so Referee will not run. Turn them on.")
		} else if l.isFlat && disabled().MatchString(text) {
			p.notes = append(p.notes, name+" has a hook that is not enabled. If it is Referee's, turn it on.")
		}
		return l.wire(text, agent)
	})
}

// wire adds a hook to each event that has none of Referee's. One that is there stays as the user has tuned it.
func (l layout) wire(text string, agent hook.Agent) (string, error) {
	file, err := openSettings(text, l.allowsComments)
	if err != nil {
		return "", fmt.Errorf("%s cannot read this, since %w", agent.Title, err)
	}
	if l.version != nil {
		file.ensure([]string{"version"}, l.version)
	}
	// Flags may stand before the agent's name, or after it.
	runsReferee := regexp.MustCompile(`referee(?:\.exe|@\S+)?\\?["']? +hook +(?:[-\w=.]+ +)*?(?i:` + agent.Name + `)\b[-\w=. ]*`)
	for _, event := range append(slices.Clone(l.starts), l.stop) {
		command, seconds := "referee hook "+agent.Name+" --start", startSeconds
		if event == l.stop {
			command, seconds = "referee hook "+agent.Name, stopSeconds
		}
		list := []string{"hooks", event}
		if l.isFlat {
			list = list[:1]
		}
		err := file.addUnless(list, l.entry(event, command, seconds), func(entry string) bool {
			judges := func(command string) bool { return event != l.stop || !strings.Contains(command, "--start") }
			return slices.ContainsFunc(runsReferee.FindAllString(entry, -1), judges) &&
				(!l.isFlat || strings.Contains(entry, `"trigger":"`+event+`"`))
		})
		if err != nil {
			return "", err
		}
	}
	return file.String(), nil
}
