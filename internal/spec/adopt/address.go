package adopt

import (
	"cmp"
	"net"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

const (
	methodPattern   = `(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)`
	variablePattern = `(?:\$\{[^}\s]+\}|\$\([^)]*\)|\$[\w:]*\w|\{\{\s*[\w.$-]+\s*\}\}|\{[\w.:|*?-]+\}|<[\w:.-]+>)`
	hostPattern     = `(?:(?:https?|wss?)://(?:[^\s/@]+@)?(?:[\w.:@-]|` +
		variablePattern + `)+|(?:localhost|127\.0\.0\.1)(?::\d+)?|:\d{2,5}|` +
		variablePattern + `)`
	pathPattern  = `(?:/(?:[\w.~:@%+/*-]|` + variablePattern + `|\[(?:\.\.\.)?\w+\])*)`
	queryPattern = `(?:\[?\?[^\s"'()]*)`
	// addressPattern is a path or a URL. One that starts with "api" may lack the first slash.
	addressPattern = `(?:` + hostPattern + `?` + pathPattern + `|(?:api|v\d)` + pathPattern + `)` + queryPattern + `?`
)

var (
	addressParts = lazy.Regexp(`^(` + hostPattern + `)?((?:api|v\d)?` + pathPattern + `)?(` + queryPattern + `)?`)
	variable     = lazy.Regexp(variablePattern + `|\[(?:\.\.\.)?\w+\]|^:\w+`)
	word         = lazy.Regexp(`[A-Za-z][\w-]*`)
	queryName    = lazy.Regexp(`[?&]([A-Za-z_][\w.-]*)`)
	// sampleValue is a number, a date, a UUID, an address, or a word with a number such as ord_42 or abc123.
	sampleValue = lazy.Regexp(
		`^(?:\d[\d.:-]*|[\w-]+[-_]\d+|[\w-]*\d{3}[\w-]*|[\dA-Fa-f]{8}-[\w.-]*|.+(?:@|%40).+|\w+\.\.\.|(?:[\w-]+[-_])?x{3,}|id|` +
			`(?:[A-Za-z]*\d+[A-Za-z]+){3}\w*)$`)
	placeholder = lazy.Regexp(`^(?:[A-Z]+_)*(?:ID|UUID|SLUG|KEY|TOKEN|NAME|CODE)(?:_HERE)?$|^(?:[a-z]+-)*(?:uuid|id-here)(?:-[a-z]+)*$`)
	// handlerFile ends a path that is written as the file that serves it.
	handlerFile   = lazy.Regexp(`/(?:route|\+server)\.[jt]s$`)
	longRun       = lazy.Regexp(`[A-Za-z\d]{16,}`)
	joinedWords   = lazy.Regexp(`^(?:[A-Z]{0,4}[a-z]{2,}\d?|[A-Z]\d)+[A-Z]{0,4}$`)
	prefixSegment = lazy.Regexp(`^(?i:api|rest|v\d[\w.]*)$`)
)

// address is where a mention leads.
type address struct {
	// host is empty for a bare path. For a variable, it is that variable.
	host string
	// segments have each parameter as {name}, and each sample value as {}.
	segments []string
	query    []string
}

const sample = "{}"

func readAddress(written string) address {
	parts := addressParts().FindStringSubmatch(written)
	a := address{host: parts[1]}
	if _, host, hasScheme := strings.Cut(a.host, "://"); hasScheme {
		a.host = host[strings.LastIndex(host, "@")+1:]
	}
	path := parts[2]
	if !strings.HasSuffix(path, "/...") {
		path = strings.TrimRight(path, ".:")
	}
	for _, segment := range split(variable().ReplaceAllStringFunc(handlerFile().ReplaceAllString(path, ""), withoutSlashes)) {
		if a.host != "" && isOpaque(segment) && !variable().MatchString(segment) {
			a.segments = append(a.segments, sample)
		} else {
			a.segments = append(a.segments, readSegment(segment))
		}
	}
	for _, name := range queryName().FindAllStringSubmatch(parts[3], -1) {
		if !isOpaque(name[1]) {
			a.query = append(a.query, strings.TrimRight(name[1], "."))
		}
	}
	return a
}

// isOpaque tells a key or a token from words. A webhook or an invitation has its secret in the address.
func isOpaque(part string) bool {
	return slices.ContainsFunc(longRun().FindAllString(part, -1), func(run string) bool { return !joinedWords().MatchString(run) })
}

func withoutSlashes(command string) string { return strings.ReplaceAll(command, "/", "") }

func readSegment(segment string) string {
	switch {
	case variable().MatchString(segment):
		return variable().ReplaceAllStringFunc(segment, parameterFor)
	case isPrefix(segment):
	case sampleValue().MatchString(segment) || placeholder().MatchString(segment) || redact.Text(segment) != segment:
		return sample
	}
	return segment
}

// parameterFor reads {id:int}, <int:id>, :id and [id]. A shell's variable holds a sample, so its name is not kept.
func parameterFor(written string) string {
	words := word().FindAllString(written, -1)
	switch {
	case len(words) == 0 || written[0] == '$' || strings.ToUpper(written) == written:
		return sample
	case written[0] == '<':
		return "{" + words[len(words)-1] + "}"
	}
	return "{" + words[0] + "}"
}

func split(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

func join(segments []string) string { return "/" + strings.Join(segments, "/") }

func isParameter(segment string) bool { return strings.HasPrefix(segment, "{") }

func isPrefix(segment string) bool { return prefixSegment().MatchString(segment) }

// prefixOf gives the segments, such as api and v1, that open a path and name nothing.
func prefixOf(segments []string) []string {
	end := 0
	for end < len(segments) && isPrefix(segments[end]) {
		end++
	}
	return segments[:end:end]
}

// template names each sample after the collection before it, and gives each parameter a name of its own.
func template(segments []string) string {
	var names infer.Namer
	named := slices.Clone(segments)
	count := strings.Count(join(segments), "{")
	for i, segment := range segments {
		pieces := strings.Split(segment, "{")
		for j := 1; j < len(pieces); j++ {
			name, rest, _ := strings.Cut(pieces[j], "}")
			if name == "" && count > 1 && i > 0 && i < len(segments)-1 && !isParameter(segments[i-1]) {
				name = append(english.NameOf(segments[i-1]).Singular(), "id").Camel()
			}
			pieces[j] = names.Take(cmp.Or(name, "id")) + "}" + rest
		}
		named[i] = strings.Join(pieces, "{")
	}
	return join(named)
}

// isPublic reports whether a host is a real one on the internet, and no stand-in for the reader's own.
func isPublic(host string) bool {
	name, _, _ := strings.Cut(strings.ToLower(host), ":")
	return strings.Contains(name, ".") && net.ParseIP(name) == nil &&
		!text.ContainsAny(name, "$", "{", "<", "example", "your", "myapp", "mydomain", "domain.", "company.", "localhost", "xxx") &&
		!text.HasAnySuffix(name, ".local", ".test", ".internal", ".localdomain")
}

// portOf is empty for a host that names none.
func portOf(host string) string {
	_, port, _ := strings.Cut(host, ":")
	return port
}

func isOperational(segments []string) bool {
	return slices.ContainsFunc(segments, func(segment string) bool {
		return text.HasAnyPrefix(segment, "health", "ready", "readiness", "live", "metrics", "ping")
	})
}
