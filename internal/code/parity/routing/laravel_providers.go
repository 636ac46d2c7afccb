package routing

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

var (
	phpCommentOrImport = lazy.Regexp(`(?m)^\s*(?:/\*(?s:.*?)\*/|#.*|use .*)|(?:^|\s)//.*`)
	computedProviders  = lazy.Regexp(`(?:app|app\(\))->register\(\s*\$|withProviders\(\s*[^\s\[)]`)
)

// providerScope says whether a provider runs. Only the application's own can be told, since Composer finds those of packages.
func (l *laravel) providerScope(file *outline.Facts) (scope laravelScope) {
	root, _ := laravelRoot(file)
	class := lists.Find(file.Classes, l.isProvider)
	newer, older := l.codeOf(root+"bootstrap/providers.php"), l.codeOf(root+"config/app.php")
	if class == nil || !strings.HasPrefix(file.Path, root+"app/") || newer == "" && !strings.Contains(older, "ServiceProvider::class") {
		return scope
	}
	name := regexp.QuoteMeta(class.Name[strings.LastIndexByte(class.Name, '.')+1:])
	naming := regexp.MustCompile(`\b` + name + `(?:::class|['"])|(?:new|extends) [\w\\]*\b` + name + `\b`)
	if naming.MatchString(newer + older) {
		return scope
	}
	isComputed := strings.ContainsAny(newer, "$(")
	for _, other := range l.code.Files {
		if other == file.Path || !strings.HasPrefix(other, root) || !text.OneOf(path.Ext(other), ".php", ".json") || syntax.IsTestPath(other) ||
			strings.Contains(other, "bootstrap/cache/") {
			continue
		}
		written := l.codeOf(other)
		if naming.MatchString(written) {
			return scope
		}
		isComputed = isComputed || computedProviders().MatchString(written)
	}
	if isComputed {
		return laravelScope{doubt: Unreached}
	}
	l.server.applications = append(l.server.applications, file.At(1))
	return laravelScope{isUnregistered: true}
}

func (l *laravel) isProvider(class *outline.Class) bool {
	return slices.ContainsFunc(class.Bases, func(base *outline.Expr) bool { return strings.HasSuffix(base.Name(), "ServiceProvider") })
}

// codeOf gives a file's text without its comments and imports. A list of classes has no outline.
func (l *laravel) codeOf(name string) string {
	written, _ := l.code.Read(name) // What cannot be read names no provider.
	return phpCommentOrImport().ReplaceAllString(written, "")
}
