// Package expected says what a clause's steps expect, in their own words.
package expected

import (
	"cmp"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

const test = `(?:length )?(?:is not |does not |not )?(?:==|!=|<=|>=|[<>=]|(?:is empty|empty|equals?|contains?|starts? with|ends? with|` +
	`match(?:es)?|exists?|holds|lacks|as documented|is not|is)\b)`

var (
	patience = lazy.Regexp(`(?i)\swithin\s+\d[\d.]*\s*[a-z]+$`)
	opening  = lazy.Regexp(`(?i)^expect\s+`)
	codes    = lazy.Regexp(`(?i)^(?:status|exit(?: code)?)\s*(?:==|=|is)?\s*(\d[\dx]*(?:(?:[\s,|]|or)+\d[\dx]*)*)$`)
	// A subject ends at the first test that stands outside quotes and brackets.
	comparison = lazy.Regexp(`(?i)^((?:"(?:[^"\\]|\\.)*"|\[[^\]]*\]|[^"\[])+?)(?:\s+(` + test + `)|(==|!=|<=|>=))\s*(.*)$`)
	code       = lazy.Regexp(`\d[\dx]*`)
)

// Impatient gives a step without its `within`.
func Impatient(text string) string {
	if !opening().MatchString(text) {
		return text
	}
	return patience().ReplaceAllString(text, "")
}

// Read takes an expectation apart. It gives the statuses or exit codes that it allows, or else a value; and neither for another step.
func Read(text string) (statuses []string, value *pb.ExpectedValue) {
	if !opening().MatchString(text) {
		return nil, nil
	}
	text = strings.TrimSpace(opening().ReplaceAllString(Impatient(text), ""))
	if strings.EqualFold(text, "success") {
		return []string{"2xx"}, nil
	}
	if match := codes().FindStringSubmatch(text); match != nil {
		return code().FindAllString(strings.ToLower(match[1]), -1), nil
	}
	if match := comparison().FindStringSubmatch(text); match != nil {
		return nil, &pb.ExpectedValue{Subject: match[1], Test: strings.ToLower(cmp.Or(match[2], match[3])), Value: match[4]}
	}
	subject, rest, _ := strings.Cut(text, " ")
	return nil, &pb.ExpectedValue{Subject: subject, Value: rest}
}

// Actions gives each action with what is expected after it.
func Actions(steps []*step.Step) (actions []*pb.JudgedAction) {
	for _, s := range steps {
		if s.Acts() {
			actions = append(actions, &pb.JudgedAction{Operation: s.Operation, Step: s.Text})
		}
		if len(actions) == 0 {
			continue
		}
		last := actions[len(actions)-1]
		switch statuses, value := Read(s.Text); {
		case value != nil:
			last.Values = append(last.Values, value)
		case statuses != nil && (last.Statuses == nil || !strings.Contains(strings.Join(statuses, ""), "x")): // The narrower stays.
			last.Statuses = statuses
		}
	}
	return actions
}

// Operations lists those of whose answers something is expected. One that only prepares is not judged.
func Operations(actions []*pb.JudgedAction) (operations []string) {
	for _, action := range actions {
		if name := action.GetOperation(); name != "" && len(action.GetStatuses())+len(action.GetValues()) > 0 {
			operations = append(operations, name)
		}
	}
	slices.Sort(operations)
	return slices.Compact(operations)
}
