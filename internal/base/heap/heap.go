// Package heap puts off garbage collection while the heap is small, which Go has no setting for.
// It imports nothing outside the standard library, so it starts before the libraries that fill the heap as they load.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// floor is the size below which collecting garbage costs more time than the memory is worth.
	floor = 32 << 20
	// These are the runtime's own: its floor, and the percent by which the heap grows between collections.
	goFloor, goGrowth = 4 << 20, 100
)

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
	return max(goGrowth, int(100*floor/max(liveBytes, goFloor))-100)
}
