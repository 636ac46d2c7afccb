package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// heapFloor is the size below which collecting garbage costs more time than the memory is worth.
	heapFloor = 32 << 20
	// These are the runtime's own: its floor, and the percent by which the heap grows between collections.
	goHeapFloor, goHeapGrowth = 4 << 20, 100
)

// raiseHeapFloor does what Go has no setting for. A user's GOGC comes first.
func raiseHeapFloor() {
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
	return max(goHeapGrowth, int(100*heapFloor/max(liveBytes, goHeapFloor))-100)
}
