package cli

import "testing"

func TestHeapGrowsToItsFloorAndThenByAShare(t *testing.T) {
	for _, c := range []struct {
		liveMiB uint64
		isTight bool
		want    int
	}{{0, false, 700}, {8, true, 300}, {20, true, 60}, {20, false, 100}, {500, true, 30}, {500, false, 100}} {
		if got := growthFor(c.liveMiB<<20, c.isTight); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
