package adopt

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/infer"
)

// form is the way in which a route is written.
type form int

const (
	// stated is a method with a path, in any order.
	stated form = iota
	// called is a request that a reader can send, whose words may be sample values.
	called
	// coded is a registration on a router, which may be mounted anywhere.
	coded
)

// found is a route in a line, between two offsets.
type found struct {
	methods    []string
	written    string
	form       form
	start, end int
}

const (
	anyMethod   = `(?:` + methodPattern + `|` + infer.OtherMethods + `)`
	methodsList = anyMethod + `(?:(?:[,/|+&、 ]|\band\b|\bor\b)+` + anyMethod + `)*`
)

var (
	methodWord      = lazy.Regexp(`\b` + anyMethod + `\b`)
	opensWithMethod = lazy.Regexp(`^ ?` + anyMethod)
	methodFirst     = lazy.Regexp(`\b(` + methodsList + `)s?[\]):]?(?: +[-–—→]| +(?:requests?|endpoints?|routes?|handlers?|calls?))?` +
		`(?: +(?:to|at|on|for|a|en|para|em))?:? +["'(]?(` + addressPattern + `)`)
	nextAddress = lazy.Regexp(`^ *(?:,(?: +and)?|and|、) +(` + addressPattern + `)`)
	pathFirst   = lazy.Regexp(`(?:^|[ (])(` + addressPattern + `)(?: +(?:endpoint|route))? *(?:[(\[:–—]|- |with |supporting ) *(` +
		methodsList + `)\b`)
	methodCell  = lazy.Regexp(`^(?i:` + methodsList + `)$`)
	addressCell = lazy.Regexp(`^` + addressPattern)
	// routeFile is the file of a route in Next.js or SvelteKit.
	routeFile    = lazy.Regexp(`(?:app|routes)(/(?:[\w.\[\]()-]+/)+)(?:route|\+server)\.[jt]s`)
	routeGroup   = lazy.Regexp(`/\([^)]*\)`)
	registration = lazy.Regexp(`(?:(\w+)\.(?:Map)?|[@\[](?:Http)?)(?i:(get|post|put|patch|delete))(?:Mapping)?` +
		`(?:\((?:(?:value|path) *= *)?["']([^"' ]*)["']|\(\)$|\]|$)`)
	command    = lazy.Regexp(`(?:^|[\s($])(curl(?:\.exe)?|https?|xh|Invoke-RestMethod|Invoke-WebRequest) +\S`)
	commandURL = lazy.Regexp(`^(?:` + hostPattern + pathPattern + `|https?://[^/]+$)`)
	argument   = lazy.Regexp(`(?:"(?:[^"\\]|\\.)*"|'[^']*'|\$\([^)]*\)|[^\s"'])+`)
)

// routesIn finds the routes of a line that has no marks of emphasis or code.
func routesIn(line string, inCode bool) []found {
	if all := inCommand(line); all != nil {
		return all
	}
	if inCode {
		if all := inRegistration(line); all != nil {
			return all
		}
	}
	if !strings.Contains(line, "/") {
		return nil
	}
	if all := inRow(line); all != nil {
		return all
	}
	if !methodWord().MatchString(line) {
		return nil
	}
	if all := afterMethods(line); all != nil {
		return all
	}
	return beforeMethods(line)
}

func methodsIn(written string) []string { return methodWord().FindAllString(written, -1) }

func afterMethods(line string) (all []found) {
	for _, at := range methodFirst().FindAllStringSubmatchIndex(line, -1) {
		first := found{methodsIn(line[at[2]:at[3]]), line[at[4]:at[5]], stated, at[0], at[1]}
		if strings.HasPrefix(first.written, "//") || routeFile().MatchString(first.written) ||
			first.written == "/" && opensWithMethod().MatchString(line[first.end:]) {
			continue // A comment in code, a file, or a list of methods.
		}
		if first.written[0] != '/' || strings.HasPrefix(strings.TrimSpace(line[first.end:]), "HTTP/") {
			first.form = called
		}
		all = append(all, first)
		// "GET /a/b, /a/c" has one method for both.
		for last := first; ; {
			next := nextAddress().FindStringSubmatch(line[last.end:])
			if next == nil || !slices.Equal(firstSegment(next[1]), firstSegment(first.written)) {
				break
			}
			last = found{first.methods, next[1], first.form, last.end, last.end + len(next[0])}
			all = append(all, last)
		}
	}
	return all
}

func firstSegment(path string) []string {
	segments := split(path)
	return segments[:min(len(segments), 1)]
}

func beforeMethods(line string) (all []found) {
	if file := routeFile().FindStringSubmatchIndex(line); file != nil {
		return []found{{methodsIn(line), routeGroup().ReplaceAllString(line[file[2]:file[3]], ""), stated, file[0], file[1]}}
	}
	for _, at := range pathFirst().FindAllStringSubmatchIndex(line, -1) {
		if written := line[at[2]:at[3]]; written != "/" && !strings.HasPrefix(written, "//") {
			all = append(all, found{methodsIn(line[at[4]:at[5]]), written, stated, at[2], at[1]})
		}
	}
	return all
}

// inRow reads a table's row that has the method and the path in cells of their own.
func inRow(line string) []found {
	if strings.Count(line, "|") < 2 {
		return nil
	}
	row := found{}
	for cell := range strings.SplitSeq(line, "|") {
		if cell = strings.TrimSpace(cell); methodCell().MatchString(cell) && row.methods == nil {
			row.methods = methodsIn(strings.ToUpper(cell))
		} else if row.written == "" {
			row.written = addressCell().FindString(cell)
		}
	}
	if row.methods == nil || row.written == "" {
		return nil
	}
	row.end = strings.Index(line, row.written) + len(row.written)
	return []found{row}
}

func inRegistration(line string) []found {
	if !text.ContainsAny(line, `("`, `('`, "@", "[Http") {
		return nil
	}
	at := registration().FindStringSubmatchIndex(strings.TrimRight(line, " "))
	if at == nil {
		return nil
	}
	group := func(n int) string { return line[max(at[2*n], 0):max(at[2*n+1], 0)] }
	route := found{[]string{strings.ToUpper(group(2))}, "/" + strings.TrimPrefix(group(3), "/"), coded, at[0], at[1]}
	if receiver := group(1); (receiver == "app" || text.OneOf(receiver, "r", "e") && group(2) == route.methods[0]) &&
		strings.HasPrefix(group(3), "/") {
		route.form = stated
	} else if receiver != "" && !strings.HasPrefix(group(3), "/") {
		return nil // A look-up in a map.
	}
	return []found{route}
}

// inCommand reads a call of curl, HTTPie or PowerShell.
func inCommand(line string) []found {
	if !text.ContainsAny(line, "curl", "http ", "https ", "xh ", "Invoke-") {
		return nil
	}
	at := command().FindStringSubmatchIndex(line)
	if at == nil {
		return nil
	}
	var method, implied, url, previous string
	isHTTPie := text.OneOf(line[at[2]:at[3]], "http", "https", "xh")
	for _, written := range argument().FindAllString(line[at[3]:], -1) {
		if text.OneOf(written, "|", "&&", ";", "#") {
			break
		}
		arg := strings.NewReplacer(`"`, "", "'", "").Replace(written)
		switch named := strings.ToUpper(strings.TrimPrefix(strings.TrimPrefix(arg, "--request="), "-X")); {
		case methodCell().MatchString(named) && (previous == "-Method" || strings.Contains(arg, named)):
			method = named
		case text.OneOf(arg, "-G", "--get"):
			method = http.MethodGet
		case text.HasAnyPrefix(arg, "--data", "--form", "--json") || text.OneOf(arg, "-d", "-F"),
			isHTTPie && url != "" && strings.Contains(arg, "=") && !strings.Contains(arg, "=="):
			implied = http.MethodPost
		case url == "" && commandURL().MatchString(arg) && !text.OneOf(previous, "-o", "-d", "-F", "-b", "-c", "--cacert", "--output", ">"):
			url = arg
		}
		previous = arg
	}
	if url == "" {
		return nil
	}
	return []found{{methodsIn(cmp.Or(method, implied, http.MethodGet)), url, called, at[2], len(line)}}
}
