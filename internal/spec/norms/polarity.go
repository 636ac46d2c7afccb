package norms

import (
	"slices"
	"strconv"
	"strings"
)

// statuses gives the codes of refusal that the words name.
func (w words) statuses() (codes []int) {
	for at, one := range w {
		code, _ := strconv.Atoi(one.text)
		if slices.Contains([]int{400, 401, 402, 403, 404, 405, 409, 410, 412, 422, 423}, code) && !w.isAt(at+1, "character|unit|cent") &&
			!w.part(0, at).endsIn("not|never|rather than|instead of|price of|total of|most|than") {
			codes = append(codes, code)
		}
	}
	return codes
}

// rejects reports whether the words speak of a refusal, and not of its absence or of a "failed payment".
func (w words) rejects() bool {
	for at, one := range w {
		before := w[:at]
		isRefusal := w.isAt(at, refusals) && !before.part(at-2, at).has("not|never|without|no")
		switch {
		case !isRefusal:
		case one.is("error|conflict"):
			isRefusal = before.part(at-6, at).has("return|respond|get|receive|yield|give|result in|with a|with an|as a|is a|is an") &&
				!before.endsIn("or")
		case one.is("invalid|illegal|impossible"), strings.HasSuffix(one.text, "ed"):
			isRefusal = before.without("also|always|both|all|simply|immediately|then|considered").endsIn("be|is|are|get|was") ||
				at == 0 && len(w) <= 3
		}
		if isRefusal {
			return true
		}
	}
	return len(w.statuses()) > 0
}

// refuses reports whether the words forbid, by a refusal or a negated modal.
func (w words) refuses() bool {
	const prohibitions = "can not|must not|shall not|may not|should not|will not|never|no longer|nobody|no one|no two|not allow|not permit|" +
		"not possible|not able|not accept|not visible|not see|not get|are not|is not shown|can neither|too late|nothing can|not work"
	isNone := w.isAt(0, "no") && w.has("can|may|must|shall|should|allow|permit")
	return w.rejects() || (w.has(prohibitions) || isNone) &&
		!w.has("not reject|not be rejected|not fail|never fail|not block|not be refused|not refuse")
}

// isNear reports whether one of some phrases starts within a few words of one of some others.
func (w words) isNear(phrases, others string, distance int) bool {
	for at := range w {
		if w.isAt(at, phrases) && w.part(at-distance, at+distance+2).has(others) {
			return true
		}
	}
	return false
}
