package main

import "testing"

func TestAnswer(t *testing.T) {
	for arg, want := range map[string]string{
		"--help": "usage: shop CENTS...",
		"500":    "500",
		"free":   `"free" is not a price`,
	} {
		if got := answer([]string{arg}); got != want {
			t.Errorf("the answer to %s is %q, want %q", arg, got, want)
		}
	}
}
