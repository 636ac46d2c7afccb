package routing

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

var routeLine = lazy.Regexp(`(?im)\b(?:get|post|put|patch|delete|route|path|resources|scope)\w*[ (<]+"/?[a-z]`)

// noteUnreadLanguages finds a file in a language that servers are written in, and whose routes are not read.
// Beside a server that is read, it must also look as if it declared one.
func (s *Server) noteUnreadLanguages(code *codebase.Codebase) {
	serverLanguages := []string{
		"Clojure", "Crystal", "Elixir", "Erlang", "F#", "Gleam", "Haskell", "Scala", "Visual Basic",
	}
	for _, name := range code.Files {
		language := outline.UnreadLanguage(syntax.LanguageOf(name), syntax.ForeignLanguageOf(name))
		if !slices.Contains(serverLanguages, language) || syntax.IsTestPath(name) {
			continue
		}
		if written, err := code.Read(name); err != nil || routeLine().MatchString(written) || !s.HasApplication() && code.InScope(name) {
			s.hideAll(language, &pb.Location{Path: name, Line: 1})
			return
		}
	}
}

var (
	verbWord   = lazy.Regexp(`(?i)\b(?:get|post|put|patch|delete)\b`)
	quotedPath = lazy.Regexp(`["'](/[\w{(:<][^"'\s]*)["']`)
	routesFile = lazy.Regexp(`(?:^|/)config/rout(?:es|ing)[^ ]*\.(?:ya?ml|xml)$`)
)

// noteUnreadLines takes a method beside a path for a route, in a language from which no application was read and no call is.
// It also finds Symfony's routes, which may lie in settings.
func (s *Server) noteUnreadLines(code *codebase.Codebase, isRead map[syntax.Language]bool) {
	for _, name := range code.Files {
		language := syntax.LanguageOf(name)
		isSilent := slices.Contains([]syntax.Language{syntax.Java, syntax.Kotlin, syntax.CSharp, syntax.Ruby, syntax.PHP, syntax.Rust}, language)
		if syntax.IsTestPath(name) || !routesFile().MatchString(name) && (!isSilent || isRead[(&outline.Facts{Language: language}).Family()]) {
			continue
		}
		written, _ := code.Read(name) // The check names a file that cannot be read.
		if !isSilent && strings.Contains(written, "controller") {
			s.hideAll("Symfony", &pb.Location{Path: name, Line: 1})
		}
		for i, line := range strings.Split(written, "\n") {
			if path := quotedPath().FindStringSubmatch(line); path != nil && isSilent && !isClientLine().MatchString(line) {
				if verb := verbWord().FindString(strings.Replace(line, path[0], "", 1)); verb != "" {
					s.addStray(strings.ToUpper(verb), strings.ReplaceAll(path[1], "(:", ":"), &pb.Location{Path: name, Line: int32(i + 1)})
				}
			}
		}
	}
}

// isClientLine matches a comment, an annotation and a client's call.
var isClientLine = lazy.Regexp(`^\s*(?:[#*\[]|//)|@\w+\(|(?i:client|conn|http::)`)
