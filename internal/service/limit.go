package service

import (
	"runtime"
	"sync"
	"time"

	"github.com/specreferee/referee/internal/base/refusal"
)

// The limits of a server that sets none.
const (
	DefaultMaxCalls    = 256
	DefaultMaxWatchers = 5000
)

// limit bounds how many of something are under way. The zero value bounds nothing.
type limit struct {
	places chan struct{}
	what   string
	// turns, if set, lets only a few of those with a place begin at a time.
	turns chan struct{}
}

func newLimit(size int, what string) limit {
	return limit{places: make(chan struct{}, size), what: what}
}

// inTurns suits a limit to work that keeps a core busy. If all of it began at once, later
// calls would pile up in Go's scheduler before they came to be counted, and none would be refused.
func (l limit) inTurns() limit {
	l.turns = make(chan struct{}, runtime.GOMAXPROCS(0))
	return l
}

// longestTurn keeps a call that is large, or waits for a model or its reader, from holding up the rest.
const longestTurn = 50 * time.Millisecond

// do refuses where no place is free: waiting for one would hide the overload from callers, who can go elsewhere.
func (l limit) do(work func() error) error {
	if l.places == nil {
		return work()
	}
	select {
	case l.places <- struct{}{}:
		defer func() { <-l.places }()
		if l.turns != nil {
			l.turns <- struct{}{}
			pass := sync.OnceFunc(func() { <-l.turns })
			defer pass()
			defer time.AfterFunc(longestTurn, pass).Stop()
			runtime.Gosched() // A turn is handed on ahead of the calls that wait to be counted.
		}
		return work()
	default:
		return refusal.At(refusal.Busy, nil, "the server has its limit of %d %s; try again later", cap(l.places), l.what)
	}
}

func (l limit) inUse() float64 { return float64(len(l.places)) }
