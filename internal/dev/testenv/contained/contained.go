// Package contained gives tests the machine's containment, where it has any.
package contained

import (
	"context"
	"strconv"
	"sync"
	"testing"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/service/containment"
)

var machine = sync.OnceValues(func() (*containment.Containment, error) {
	return containment.Open(context.Background(), containment.Settings{})
})

// Rules gives the test its own copy of a server's usual rules, or skips it.
func Rules(tb testing.TB) *contain.Rules {
	tb.Helper()
	found, err := machine()
	if err != nil {
		testenv.Lacks(tb, "Landlock: "+err.Error())
	}
	return new(*found.Rules)
}

// Context gives that of a run which ends with the test.
func Context(tb testing.TB, rules *contain.Rules) context.Context {
	tb.Helper()
	ctx, release := rules.Confine(tb.Context())
	tb.Cleanup(release)
	return ctx
}

// Flag lets a server run commands on any machine, and contains them where it can.
func Flag() string {
	_, err := machine()
	return "--uncontained=" + strconv.FormatBool(err != nil)
}
