package script_test

import (
	"net/http"
	"testing"
)

func TestAFlagThatOneItemHasMayMoveButMustBeStored(t *testing.T) {
	moves := func(s *site, _ *http.Request, sent row) (int, any) {
		if sent["is_default"] == true && sent["name"] != nil {
			for _, other := range s.rows {
				other["is_default"] = false
			}
		}
		return 0, nil
	}
	drops := func(_ *site, _ *http.Request, sent row) (int, any) {
		if sent["is_default"] == true {
			sent["is_default"] = false
		}
		return 0, nil
	}
	wantVerdict(t, (&site{kinds: only(fields("name! is_default:boolean")), rule: moves}).start(t), "PASS")
	wantVerdict(t, (&site{kinds: only(fields("name! is_default:boolean")), rule: drops}).start(t), "FAIL")
}
