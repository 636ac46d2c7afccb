package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const (
	// heapFloor is the size below which collecting garbage costs more time than the memory is worth.
	heapFloor = 32 << 20
	// goHeapFloor is the runtime's own, at its usual growth.
	goHeapFloor = 4 << 20
	// These say by how many percent the heap may grow between two collections.
	usualGrowth, tightGrowth = 100, 30
)

// isHeapTight suits a job whose heap is mostly one parsed document, which stays to the end.
var isHeapTight atomic.Bool

// tuneCollector gives the heap a floor, which Go has no setting for. A user's GOGC comes first.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		retune(0)
	}
}

func retune(liveBytes uint64) {
	debug.SetGCPercent(growthFor(liveBytes, isHeapTight.Load()))
	// The next collection frees this pointer, and so calls back.
	runtime.AddCleanup(new(*byte), func(live []metrics.Sample) {
		metrics.Read(live)
		retune(live[0].Value.Uint64())
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}

func growthFor(liveBytes uint64, isTight bool) int {
	toFloor := int(100*heapFloor/max(liveBytes, goHeapFloor)) - 100
	if isTight {
		return max(toFloor, tightGrowth)
	}
	return max(toFloor, usualGrowth)
}
