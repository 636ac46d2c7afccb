// Package heap puts off garbage collection while the heap is small, which Go has no setting for.
// It imports nothing outside the standard library, so it starts before the libraries that fill the heap as they load.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const (
	// floor is the size below which collecting garbage costs more time than the memory is worth.
	floor = 32 << 20
	// These are the runtime's own: its floor, and the percent by which the heap grows between collections.
	goFloor, goGrowth = 4 << 20, 100
	// slowGrowth is the percent for a job that keeps much of what it makes.
	slowGrowth = 30
)

var slowJobs atomic.Int32

// GrowSlowly collects a large heap more often, until done is called. It suits a job that keeps facts about every file.
func GrowSlowly() (done func()) {
	slowJobs.Add(1)
	return func() { slowJobs.Add(-1) }
}

// A user's GOGC comes first.
func init() {
	if os.Getenv("GOGC") == "" {
		retune(0)
	}
}

func retune(liveBytes uint64) {
	debug.SetGCPercent(growthFor(liveBytes))
	// The next collection frees this pointer, and so calls back.
	runtime.AddCleanup(new(*byte), func(live []metrics.Sample) {
		metrics.Read(live)
		retune(live[0].Value.Uint64())
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}

func growthFor(liveBytes uint64) int {
	live := max(liveBytes, goFloor)
	if slowJobs.Load() > 0 && live > floor {
		return slowGrowth
	}
	return max(goGrowth, int(100*floor/live)-100)
}
