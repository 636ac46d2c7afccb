package hook

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/service/userstate"
)

const (
	stateFolder = "sessions"
	// keptFor is how long a session is remembered after its last event.
	keptFor = 30 * 24 * time.Hour
)

// session is what is kept of an agent's work in one project. It lies outside the tree, which the agent writes.
type session struct {
	// IsKnown is false until the first event has been dealt with.
	IsKnown bool `json:"known"`
	// Base is what the work is compared with. It is empty outside git, and until a check has chosen one for a start that was missed.
	Base        string `json:"base,omitempty"`
	MissedStart bool   `json:"missed_start,omitempty"`
	// Goals, Wiring and Aside are as the turn found them.
	Goals  goals             `json:"goals"`
	Wiring map[string]string `json:"wiring"`
	Aside  *aside            `json:"aside,omitempty"`
	// IsWorking says that a turn has begun, and has not been let go. What changes outside a turn is the person's doing.
	IsWorking bool `json:"working,omitempty"`
	// IsUnverified says that the last turn which changed anything ended without a pass.
	IsUnverified bool `json:"unverified,omitempty"`
	// Rest is the tree at which a turn may end unjudged, and Reminder what the person is then told.
	Rest     snapshot `json:"rest"`
	Reminder string   `json:"reminder,omitempty"`
	Failures int      `json:"failures,omitempty"`
	// Overruns counts the checks in a row that ran out of time on the same files.
	Overruns int  `json:"overruns,omitempty"`
	Last     stop `json:"last"`
}

// stop is one that has been answered.
type stop struct {
	Tree   snapshot  `json:"tree"`
	Answer Answer    `json:"answer"`
	Time   time.Time `json:"time"`
	// Event is the identity of its event.
	Event string `json:"event,omitempty"`
	// Hooks names the agents whose hooks have given the answer.
	Hooks     []string `json:"hooks,omitempty"`
	IsRelayed bool     `json:"relayed,omitempty"`
}

// isSentAgain reports whether an event is this stop, as another hook gets it. One command may be in the user's, the project's and
// the local settings. A further copy counts as a new stop, so that an agent whose events never differ is let go in the end.
func (s stop) isSentAgain(agent, event string, arrival time.Time) bool {
	const mostCopies = 3
	copies := lists.Count(s.Hooks, func(name string) bool { return name == agent })
	return s.Hooks != nil && (copies == 0 || arrival.Before(s.Time) || event != "" && event == s.Event && copies < mostCopies)
}

func sessionFile(id, folder string) (string, error) {
	home, err := userstate.Folder(stateFolder)
	return filepath.Join(home, fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(id+"\x00"+folder)))), err
}

// sessionAround gives the nearest folder, at or above this one, in which the session is known. So a cd escapes nothing.
func sessionAround(id, folder string) string {
	for above := folder; id != "" && above != filepath.Dir(above); above = filepath.Dir(above) {
		if file, err := sessionFile(id, above); err == nil && workspace.IsFile(file) {
			return above
		}
	}
	return folder
}

// withSession changes a session and saves it. A second hook of the same session waits its turn.
func withSession(ctx context.Context, id, folder string, change func(*session)) error {
	file, err := sessionFile(id, folder)
	if err == nil && isWithin(file, cmp.Or(revParse(ctx, folder, "--show-toplevel"), folder)) {
		err = errors.New("the state folder lies inside the judged tree")
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o700)
	}
	lock := flock.New(file + ".lock")
	defer lock.Close()
	if err == nil {
		_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err != nil {
		return fmt.Errorf("the session cannot be kept (%w); set XDG_STATE_HOME to a folder outside the project", err)
	}
	var s session
	if saved, err := os.ReadFile(file); err != nil || json.Unmarshal(saved, &s) != nil {
		s = session{} // As if its start had been missed, which leaves nothing unjudged.
		forgetOldSessions(filepath.Dir(file))
	}
	change(&s)
	s.IsKnown = true
	return workspace.Write(file, encoded(s))
}

func forgetOldSessions(home string) {
	entries, _ := os.ReadDir(home) // They only take a little room.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".json" && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(home, entry.Name()))
			_ = os.Remove(filepath.Join(home, entry.Name()+".lock"))
		}
	}
}
