package adopt

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
)

// mark is a reason to leave a route out.
type mark struct {
	reason pb.Reason
	cause  string
	// isVeto says that it outweighs places that merely name the route. Any other mark counts only if no place is without one.
	isVeto bool
}

var (
	ignored      = &mark{pb.Reason_REASON_EXCLUDED, "its line says " + ignoreMark, true}
	deferred     = &mark{pb.Reason_REASON_RETIRED, "it is marked as future or out of scope", true}
	removed      = &mark{pb.Reason_REASON_RETIRED, "it is marked as removed or turned down", true}
	existing     = &mark{pb.Reason_REASON_EXCLUDED, "it is marked as existing", true}
	ofOtherParty = &mark{pb.Reason_REASON_THIRD_PARTY, "it is presented as another party's", true}
	ofOtherHost  = &mark{pb.Reason_REASON_THIRD_PARTY, "it is on another host", false}
	failing      = &mark{pb.Reason_REASON_EXCLUDED, "it is shown only to fail", false}
	notOfAPI     = &mark{pb.Reason_REASON_EXCLUDED, "it is a page, a file or a tool's, and no operation", false}
	unmounted    = &mark{pb.Reason_REASON_UNRESOLVED, "it is a part or a pattern of a path", false}
	abbreviated  = &mark{pb.Reason_REASON_EXCLUDED, "it is taken for a short form of other routes", false}
	unsupported  = &mark{pb.Reason_REASON_UNSUPPORTED, "a contract cannot be made with its method", false}
	// The marks that depend on the spec.
	ofSibling = &mark{reason: pb.Reason_REASON_EXCLUDED, cause: "it belongs to another spec of the change"}
	ofClient  = &mark{reason: pb.Reason_REASON_THIRD_PARTY, cause: "the spec describes no HTTP interface, so it is taken for a call to one"}
	homeless  = &mark{reason: pb.Reason_REASON_UNSUPPORTED, cause: "the spec has no requirement to trace it to"}
)

const (
	routeNoun = `(?:(?:api|rest|http|backend) )?(?:apis?|endpoints?|routes?)`
	later     = `out[ -]of[ -]scope|not in (?:this |the )?(?:\w+ )?(?:scope|release|mvp)|non-?goals?|post-mvp|deferred|` +
		`future (?:work|enhancement|release|version|phase|feature|iteration|extension|consideration|improvement|scope|api|endpoint)|` +
		`for (?:the )?future|fuera de(?:l)? alcance|fora d[eo] escopo|hors périmètre|対象外|スコープ外|将来|范围外|未来|향후`
)

// A title marks all that stands under it. Other words count only right before or after the route.
var (
	laterTitle    = lazy.Regexp(`(?i)` + later + `|^\W*(?:future|futur[oa]s?)\b|\(future\)`)
	laterBefore   = lazy.Regexp(`(?i)(?:` + later + `|\bfuture|\blater)\w*[^.;]{0,30}$`)
	laterAfter    = lazy.Regexp(`(?i)^[^.;]{0,60}(?:` + later + `|[(\[|] ?(?:future|later|planned) ?[)\]|,:]|not (?:yet )?implemented)`)
	removedTitle  = lazy.Regexp(`(?i)alternatives?\b|rejected (?:option|approach)|(?:removed|deprecated) ` + routeNoun + `|^\W*removed\W*$`)
	removedBefore = lazy.Regexp(`(?i)(?:\b(?:remove[sd]?|drop|deprecated?|retire|instead of|rather than|no|not (?:add|expose|implement))` +
		`(?: the| an?)?(?: old| legacy| separate)?(?: ` + routeNoun + `)?|(?:alternatives?(?: considered)?|rejected) ?:[^.;]*) *$`)
	removedAfter  = lazy.Regexp(`(?i)^ *(?:endpoint )?(?:[-–—(|:] *|is |was |will be )(?:removed|deprecated|rejected) *(?:[).|,;]|$|in )`)
	existingTitle = lazy.Regexp(`(?i)(?:existing|current|unchanged|reused|retained) (?:\w+ )?` +
		routeNoun + `|[(\[](?:existing|unchanged|no changes?)\b|` + already)
	existingBefore = lazy.Regexp(`(?i)(?:\b(?:existing|unchanged)(?:(?: \w+)? ` + routeNoun + `)?|existente|既存の?|现有的?|기존)[ :(]*$`)
	existingAfter  = lazy.Regexp(
		`(?i)^(?:.{0,60}[-–—(\[|,])? *(?:(?:existing|existente|unchanged|no changes?|既存|现有)(?: endpoint)? *(?:[)\]|,;.—]|$)|` +
			`(?:endpoint )?(?:already exists|is unchanged|remains unchanged) *(?:[)\]|,;.—]|$))`)
	changing   = lazy.Regexp(`(?i)modif|extend|\bchange[sd]? to|\bchanged|updat|enhanc|\bnew\b`)
	otherTitle = lazy.Regexp(`(?i)(?:external|third[ -]party|upstream|outbound|downstream) (?:\w+ )?(?:apis?|services?|endpoints?|calls?|` +
		`dependenc|systems?)|apis? externas?|外部 ?(?:API|サービス|服务)`)
	otherBefore = lazy.Regexp(`(?:(?i:external|third[ -]party|upstream)(?: \w+){0,2}|\b[A-Z]\w+['’]s(?: API)?|` +
		`(?i:calls?|calling|via|from|using|against) (?:the )?[A-Z][a-z]\w+ API)(?: (?:endpoint|at))?[ :(]*$`)
	failsAfter = lazy.Regexp(`(?i)^[^.;]{0,25}\b40[45]\b`)
	failsNear  = lazy.Regexp(`(?i)\b40[45]\b|not found|not allowed|unknown (?:route|path|endpoint)`)
	succeeds   = lazy.Regexp(`\b[23]0\d\b`)
	toolPath   = lazy.Regexp(`(?i)^/(?:docs|redoc|swagger[\w-]*|api-docs|_.*|actuator|debug|static|assets)(?:/|$)|` +
		`(?:openapi|swagger)\.(?:json|ya?ml)$|\.(?:html|js|css|ico|sh|ts|py|go)$`)
)

const already = `既存の? ?(?:API|エンドポイント)|现有(?:的)?(?:接口| ?API)|endpoints existentes`

func markOf(m *mention, before, after string) *mark {
	switch {
	case strings.Contains(m.line.text, ignoreMark):
		return ignored
	case m.form == called:
	case laterBefore().MatchString(before) || laterAfter().MatchString(after):
		return deferred
	case m.line.isStruck || removedBefore().MatchString(before) || removedAfter().MatchString(after):
		return removed
	case existingBefore().MatchString(before) && !changing().MatchString(before) || existingAfter().MatchString(after):
		return existing
	case otherBefore().MatchString(before):
		return ofOtherParty
	}
	for above := m.line.parent; above != nil; above = above.parent {
		if mark := markOfTitle(above); mark != nil {
			return mark
		}
	}
	switch path := join(m.segments); {
	case m.form == coded || text.ContainsAny(path, "*", "..."):
		return unmounted
	case m.form == called && (path == "/" || toolPath().MatchString(path)):
		return notOfAPI
	}
	return nil
}

func markOfTitle(l *line) *mark {
	const longest = 100
	// A page's own title names the feature, whatever its words.
	switch {
	case strings.Contains(l.text, ignoreMark):
		return ignored
	case l.routes != nil || l.level == 1 && l.parent == nil || len(l.text) > longest || l.inCode:
	case laterTitle().MatchString(l.text):
		return deferred
	case removedTitle().MatchString(l.text):
		return removed
	case existingTitle().MatchString(l.text) && !changing().MatchString(l.text):
		return existing
	case otherTitle().MatchString(l.text):
		return ofOtherParty
	}
	return nil
}

// failure marks a request that is expected to find no route. A template that may answer 404 is a route all the same.
func (p *page) failure(index int, m *mention, after string) *mark {
	isTemplate := slices.ContainsFunc(m.segments, func(segment string) bool { return isParameter(segment) && segment != sample })
	if succeeds().MatchString(after) && m.form != called || isTemplate && !strings.Contains(after, "405") {
		return nil
	}
	if m.form != called {
		if failsAfter().MatchString(after) && (!m.isDefinition || strings.Contains(after, "405")) {
			return failing
		}
		return nil
	}
	_, remark, _ := strings.Cut(m.line.text, " #")
	for _, i := range []int{index - 1, index + 1} {
		// A comment that a blank line sets apart is about another command.
		if i >= 0 && i < len(p.lines) && p.lines[i].routes == nil && strings.HasPrefix(p.lines[i].text, "#") &&
			max(p.lines[i].number-m.line.last, m.line.number-p.lines[i].number) == 1 {
			remark += " " + p.lines[i].text
		}
	}
	if failsNear().MatchString(remark) && !succeeds().MatchString(remark) {
		return failing
	}
	return nil
}
