package cart

import "testing"

func TestTotal(t *testing.T) {
	for name, c := range map[string]struct {
		prices []int
		want   int
	}{
		"small": {[]int{500, 250}, 750},
		"large": {[]int{20_000}, 18_000},
	} {
		t.Run(name, func(t *testing.T) {
			t.Log("prices:", c.prices)
			if got := Total(c.prices); got != c.want {
				t.Errorf("total is %d, want %d", got, c.want)
			}
		})
	}
}

func TestParseRefusesFreeItems(t *testing.T) {
	if _, err := Parse([]string{"0"}); err == nil {
		t.Error("0 was taken as a price")
	}
}
