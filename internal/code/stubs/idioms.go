package stubs

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/stubs/body"
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
)

// This file holds the customs of C#, Kotlin, Ruby and PHP.

// wordsOfName reads Ruby's valid? as is valid, and C#'s SaveAsync as save.
func wordsOfName(file *syntax.File, function *syntax.Function) words.Words {
	name := words.Split(function.Name)
	switch {
	case strings.HasSuffix(function.Name, "?") && !words.Question.Opens(name):
		return append(words.Words{"is"}, name...)
	case slices.Contains([]syntax.Language{syntax.Ruby, syntax.PHP}, file.Language) && entryName(function) != nil:
		return entryName(function)
	case file.Language == syntax.CSharp && len(name) > 1 && name.Last() == "async":
		return name[:len(name)-1]
	}
	return name
}

// entryName says what a method does whose name Rails or Laravel dictates, or gives nil.
func entryName(function *syntax.Function) words.Words {
	switch kind := words.Split(function.Owner).Last(); {
	case kind == "controller" && function.Name == "destroy":
		return words.Words{"delete"}
	case kind == "job" && text.OneOf(function.Name, "perform", "handle"):
		return words.Words{"process", kind}
	}
	return nil
}

// isProperty reports whether the function is an accessor, whose name is a noun.
func (s *subject) isProperty() bool {
	return s.isIn(syntax.CSharp, syntax.Kotlin, syntax.PHP) && s.Node.IsA(syntax.Routine) && s.Node.Part(syntax.Parameters) == nil
}

// isHook reports whether the function is a default for other code to replace: one that is declared so, or an idle one in a mixin,
// in a trait, or among the protected methods of a class that may be extended.
func (s *subject) isHook() bool {
	isProtected := s.isIn(syntax.PHP) && s.Node.HasModifier("protected") && !s.Container.HasModifier("final")
	isIdle := s.Statements == 0 || s.Statements == 1 && s.gives(body.Input) && !words.OneWay.Opens(s.name)
	return s.Node.HasModifier("virtual", "open") || isIdle && s.promise != verifies && (isProtected || s.isMixedIn())
}

func (s *subject) isMixedIn() bool {
	return s.isIn(syntax.PHP) && strings.HasPrefix(s.Container.String(), "trait") ||
		s.isIn(syntax.Ruby) && strings.HasPrefix(s.Container.String(), "module") && !strings.HasPrefix(s.Node.Text, "def self.") &&
			!text.ContainsAny(s.Container.Text, "module_function", "extend self") && !strings.HasPrefix(s.Node.Parent.Parent.String(), "class <<")
}

// isConstantCallable reports whether a Ruby object stands for a function that says it has no use for its arguments.
func (s *subject) isConstantCallable() bool {
	return s.isIn(syntax.Ruby) && s.Name == "call" && s.Inputs > 0 && s.Inputs == s.Unnamed
}

// isLeftToIncluders reports whether a Ruby method raises so as to be abstract: in a mixin, in one of
// Rails' base classes, or with a message that names the class which lacks it.
func (s *subject) isLeftToIncluders() bool {
	if !s.isIn(syntax.Ruby) || !s.gives(body.Failure) && !s.Works {
		return false
	}
	return s.isMixedIn() || s.owner.First() == "application" || text.ContainsAny(s.Last, "self.class", "#{self}", "#{name}")
}

// railsRoute gives the method of the request that an action of a controller answers, where its name settles that.
func (s *subject) railsRoute() string {
	if !s.isIn(syntax.Ruby) || s.owner.Last() != "controller" {
		return ""
	}
	return map[string]string{"create": "post", "update": "patch", "destroy": "delete"}[s.Name]
}

// rendersTemplate reports whether the function is an empty action of Rails, which shows the view of its name.
func (s *subject) rendersTemplate() bool {
	return s.isIn(syntax.Ruby) && s.Statements == 0 && s.Inputs == 0 && s.railsRoute() == "" &&
		slices.Contains([]string{"controller", "mailer"}, s.owner.Last()) && !s.owes()
}

// isIdleVariant reports whether a method that an interface asks for has nothing to do by its own signature or its class's name:
// a search that gives no result, a part that may be left out, or the plain form of a transform.
func (s *subject) isIdleVariant() bool {
	if !s.overrides() || s.logsOrSleeps() || s.isIn(syntax.Go) {
		return false
	}
	return s.promise == finds && !words.Fetch.Opens(s.name) && s.ReturnsNothing && !s.IsAsync ||
		s.name.First() == "render" && s.gives(body.Null) && strings.Contains(s.Node.Part(syntax.Type).String(), "?") ||
		s.promise == transforms && s.gives(body.Input) && !words.OneWay.Opens(s.name) && text.OneOf(s.owner.First(), "plain", "raw", "text")
}
