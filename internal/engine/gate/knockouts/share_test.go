package knockouts_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv/contained"
	"github.com/specreferee/referee/internal/engine/gate/knockouts"
)

func TestAContainedServerWithNoLoopbackOfItsOwnDoesNotHelp(t *testing.T) {
	rules := contained.Rules(t)
	rules.HasOwnView = false
	if err := knockouts.Help(contained.Context(t, rules), nil, nil, knockouts.Work{}, nil); !strings.Contains(fmt.Sprint(err), "could clash") {
		t.Error(err)
	}
}
