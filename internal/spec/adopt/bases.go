package adopt

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
)

var (
	baseStatement = lazy.Regexp(`(?i:\bbase[ _-]?(?:url|uri|path|route|endpoint)s?|\b(?:url|ruta|rota|path) base|\bprefix(?:ed)?|` +
		`\bmounted (?:at|on|under)|\b(?:endpoints|routes|paths) (?:are )?(?:under|relative to)|ベース ?(?:URL|パス)|基础 ?(?:URL|路径)|前缀)`)
	anyAddress = lazy.Regexp(`(?:^|[\s("'=:])(` + addressPattern + `|https?://[\w.:-]+)`)
	// routerBase is the path of a controller or a router in code.
	routerBase = lazy.Regexp(`(?:@RequestMapping|@Controller|\[Route|\.MapGroup)\((?:\w+ *= *)?["']([^"' ]+)["']|\bprefix *= *["'](/[^"' ]*)`)
	assignment = lazy.Regexp(`^(?:export |set )?[$@]?(\w+) *= *["']?(https?://[^\s"']+)`)
	diskRoot   = lazy.Regexp(`^/(?:Users|home|var|usr|etc|opt|tmp|mnt|srv|workspaces?)/`)
	diskWord   = lazy.Regexp(`(?i)\b(?:repo(?:sitory)?|root|director(?:y|ies)|folders?|files?|volumes?|mounted)\b`)
	webWord    = lazy.Regexp(`(?i)\b(?:ur[li]s?|api|endpoints?|route[rs]?|routers|controllers?|blueprints?)\b`)
)

// isOnDisk tells a folder, as in "paths are relative to the repository, /src/shop", from where routes start.
func isOnDisk(base address, line string) bool {
	return base.host == "" && (diskRoot().MatchString(join(base.segments)) ||
		len(prefixOf(base.segments)) == 0 && diskWord().MatchString(line) && !webWord().MatchString(line))
}

func statesBase(line string) bool {
	// The expression is slow, and few lines have one of its words.
	return text.ContainsAny(strings.ToLower(line), "base", "prefix", "mounted", "under", "relative", "ベース", "基础", "前缀") &&
		baseStatement().MatchString(line)
}

// bases holds what a page has said so far of where its paths start.
type bases struct {
	// stated holds until the next such statement. isAwaited says that its address is on the next line.
	stated    address
	isAwaited bool
	// router is that of the code at hand.
	router    []string
	variables map[string]string
}

func (b *bases) read(l *line) {
	if !l.inCode {
		b.router = nil
	}
	if l.routes != nil || !b.isAwaited && !statesBase(l.text) && !l.inCode {
		b.isAwaited = false
		return
	}
	if match := assignment().FindStringSubmatch(l.text); match != nil {
		if b.variables == nil {
			b.variables = map[string]string{}
		}
		b.variables[match[1]] = match[2]
		return
	}
	if match := routerBase().FindStringSubmatch(l.text); match != nil && l.inCode {
		b.router = readAddress("/" + match[1] + match[2]).segments
		return
	}
	rest, wasAwaited := l.text, b.isAwaited
	at := baseStatement().FindStringIndex(l.text)
	if at != nil && !l.inCode {
		rest = rest[at[1]:]
	} else if b.isAwaited = false; !wasAwaited {
		return
	}
	const reach = 30
	if match := anyAddress().FindStringSubmatchIndex(rest); match != nil && match[2] < reach {
		if base := readAddress(strings.TrimSuffix(rest[match[2]:match[3]], "*")); !isOnDisk(base, l.text) {
			b.stated = base
		}
		b.isAwaited = false
	} else {
		b.isAwaited = at != nil && strings.Trim(rest, ": ") == ""
	}
}

// place gives a mention its whole address.
func (b *bases) place(m *mention, written string) {
	host := addressParts().FindStringSubmatch(written)[1]
	if value := b.variables[strings.Trim(host, "${}")]; value != "" {
		written = strings.TrimSuffix(value, "/") + written[len(host):]
	}
	m.address = readAddress(written)
	m.bare = m.segments
	switch {
	case isPublic(m.host):
		m.mark = ofOtherHost
	case m.host != "":
	case m.form == coded && b.router != nil:
		m.segments, m.form = slices.Concat(b.router, m.segments), stated
	default:
		if base := sectionBase(m.line); base != nil && isRelative(m.segments, base) {
			m.segments, m.form = slices.Concat(base, m.segments), min(m.form, called)
		}
		if m.segments = under(b.stated.segments, m.segments); isPublic(b.stated.host) && path.Dir(Label(m.page.path)) == "." {
			m.mark = ofOtherHost
		}
	}
	if m.form == coded && len(prefixOf(m.segments)) > 0 {
		m.form = called
	}
}

// under puts a base before a path, but for the part of it that the path already has.
func under(base, segments []string) []string {
	for i := range base {
		if len(segments) > 0 && segments[0] == base[i] {
			return slices.Concat(base[:i], segments)
		}
	}
	if len(prefixOf(segments)) > 0 && len(prefixOf(base)) > 0 {
		return segments
	}
	return slices.Concat(base, segments)
}

// sectionBase gives the path in a heading such as "Tickets (/api/tickets)".
func sectionBase(l *line) []string {
	for above := l.parent; above != nil; above = above.parent {
		if match := anyAddress().FindStringSubmatch(above.text); match != nil && above.routes == nil && above.level > 0 {
			base := readAddress(strings.TrimSuffix(match[1], "*")).segments
			if len(base) > 0 && !strings.Contains(base[len(base)-1], ".") && !diskRoot().MatchString(join(base)) {
				return base
			}
		}
	}
	return nil
}

func isRelative(segments, base []string) bool {
	return len(segments) == 0 || len(prefixOf(segments)) == 0 && !slices.Contains(base, segments[0])
}
