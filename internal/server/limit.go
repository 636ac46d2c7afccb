package server

import "github.com/specreferee/referee/internal/refusal"

// What a Config means by zero.
const (
	DefaultMaxCalls    = 256
	DefaultMaxWatchers = 5000
)

// limit bounds how many of something are under way. The zero value bounds nothing.
type limit struct {
	places chan struct{}
	what   string
}

func newLimit(size int, what string) limit { return limit{make(chan struct{}, size), what} }

// do works at once or refuses: a queue here would hide the overload from callers, who can go elsewhere.
func (l limit) do(work func() error) error {
	if l.places == nil {
		return work()
	}
	select {
	case l.places <- struct{}{}:
		defer func() { <-l.places }()
		return work()
	default:
		return refusal.At(refusal.Busy, nil, "the server has its limit of %d %s; try again later", cap(l.places), l.what)
	}
}

func (l limit) inUse() float64 { return float64(len(l.places)) }
