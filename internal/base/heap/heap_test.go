package heap

import "testing"

func TestHeapGrowsToItsFloorAndThenAsUsual(t *testing.T) {
	for liveMiB, want := range map[uint64]int{0: 700, 8: 300, 16: 100, 500: 100} {
		if got := growthFor(liveMiB << 20); got != want {
			t.Errorf("%d MiB: got %d", liveMiB, got)
		}
	}
}
