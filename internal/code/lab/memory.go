package lab

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/specreferee/referee/internal/base/cache"
	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// No key holds the date, or the state of a service that tests use. So results age, and soonest those of the code as it is.
const (
	OwnResultsLast  = time.Hour
	ExperimentsLast = 24 * time.Hour
)

// Memory keeps the results of commands from one run to the next, by all that a command can read. It is safe for concurrent use.
// The zero value keeps nothing.
type Memory struct {
	Store *cache.Store
	Code  *codebase.Codebase
	// Settings is the digest of those that bear on commands.
	Settings string
	// Describe asks the tools what they take from the machine.
	Describe func(context.Context) []toolchain.Installation
	// Scratch is the run's temporary folder. Tools print its name, which another run may not share.
	Scratch string
	// ToolsRunInTree says that the run itself writes ignored files into the code base.
	ToolsRunInTree bool

	once sync.Once
	// snapshot is nil if nothing can be kept. places are those outside it, and outside is their digest.
	snapshot         *codebase.Snapshot
	places           []string
	outside, machine string

	isInDoubt atomic.Bool
	mutex     sync.Mutex
	unsaved   map[string][]byte
}

// Snapshot is taken by the first call, which must come before any fork is made. It is nil if nothing can be kept.
func (m *Memory) Snapshot(ctx context.Context) *codebase.Snapshot {
	m.once.Do(func() {
		if m.Store == nil {
			return
		}
		var snapshot *codebase.Snapshot
		var reading sync.WaitGroup
		reading.Go(func() { snapshot = m.Code.Snapshot(ctx, nil) })
		tools := m.Describe(ctx)
		reading.Wait()
		// A change could bring along a cache that lies in its own tree.
		if snapshot == nil || contain.IsWithin(snapshot.Top, m.Store.Folder) ||
			slices.ContainsFunc(tools, func(tool toolchain.Installation) bool { return tool.IsUnknown }) {
			return
		}
		m.places = lists.FlatMap(tools, func(tool toolchain.Installation) []string { return tool.Places })
		if m.outside = snapshot.DigestOutside(ctx, m.places); m.outside != "" {
			versions := lists.Map(tools, func(tool toolchain.Installation) string { return strings.ReplaceAll(tool.Versions, snapshot.Top, "") })
			m.snapshot, m.machine = snapshot, cache.Digest(m.outside, versions, environment(), m.Settings)
		}
	})
	return m.snapshot
}

// environment leaves out the variables in which a shell notes where it has been.
func environment() []string {
	return slices.Sorted(slices.Values(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"_", "PWD", "OLDPWD", "SHLVL"}, name)
	})))
}

// Key names what is done to the code base with some files replaced. It is empty if nothing can be kept.
func (m *Memory) Key(ctx context.Context, files Files, what ...any) string {
	if m.Snapshot(ctx) == nil {
		return ""
	}
	return cache.Digest(m.machine, m.snapshot.Digest(files), what)
}

// anyScratch stands for the temporary folder's name in a kept result. No JSON has these bytes.
var anyScratch = []byte("\x00scratch\x00")

// Load reports whether an earlier run has kept a result, and reads it.
func (m *Memory) Load(key string, maxAge time.Duration, result any) bool {
	if key == "" {
		return false
	}
	content, found := m.Store.Load(key, maxAge)
	return found && json.Unmarshal(bytes.ReplaceAll(content, anyScratch, []byte(filepath.Base(m.Scratch))), result) == nil
}

// Save holds a result for Close to keep.
func (m *Memory) Save(key string, result any) {
	if key == "" {
		return
	}
	content, err := json.Marshal(result)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.unsaved == nil {
		m.unsaved = map[string][]byte{}
	}
	if err == nil {
		m.unsaved[key] = bytes.ReplaceAll(content, []byte(filepath.Base(m.Scratch)), anyScratch)
	}
}

// Doubt says that something has happened which may not happen again, so that the run's report must not be kept.
func (m *Memory) Doubt() { m.isInDoubt.Store(true) }

// Forget drops the results so far, which something outside the run may have disturbed.
func (m *Memory) Forget() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.unsaved = nil
	m.Doubt()
}

// IsInDoubt reports whether Doubt was called.
func (m *Memory) IsInDoubt() bool { return m.isInDoubt.Load() }

// Close keeps the results, unless a file was written while they were made: there is then no telling which version they are of.
// A run that is cancelled keeps what it had finished, so that the next gets further.
func (m *Memory) Close(ctx context.Context) {
	const patience = 5 * time.Second
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer stop()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.unsaved) > 0 && m.snapshot.IsUntouchedIn(m.Code.Snapshot(ctx, m.snapshot), m.ToolsRunInTree) &&
		m.snapshot.DigestOutside(ctx, m.places) == m.outside {
		m.Store.Save(m.unsaved)
	}
	m.unsaved = nil
}

// IsSettled reports whether a tool would say the same again. One that was stopped or missing may not, nor one that failed and
// named no line. Nor may a test that failed, unless it was meant to.
func IsSettled(outcome toolchain.Outcome, isKnockOut bool) bool {
	hasFailed := func(test toolchain.TestResult) bool { return test.Status == toolchain.Failed }
	isUnplaced := func(problem toolchain.Problem) bool { return !problem.Warning && problem.Line == 0 }
	switch {
	case outcome.Blocked != "", slices.ContainsFunc(outcome.Tests, func(test toolchain.TestResult) bool { return test.IsFlaky }):
		return false
	case slices.ContainsFunc(outcome.Tests, hasFailed):
		return isKnockOut
	}
	return !slices.ContainsFunc(outcome.Problems, isUnplaced)
}
