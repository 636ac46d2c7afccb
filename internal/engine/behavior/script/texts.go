package script

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// text makes a JSON string: of the schema's format or pattern, of the form that the name suggests, or a fresh word.
func (s *Script) text(w want, name string, own *schema.Schema) string {
	label := w.label + "." + identifier(name)
	format := cmp.Or(own.Format, formatOf(name))
	example, _ := own.Example.(string)
	if own.MinLength > step.MaxFreshLength {
		s.giveUp("%s must be longer than the limit of %d characters for a fresh value", cmp.Or(name, "a text"), step.MaxFreshLength)
		return `""`
	}
	if own.Pattern != "" {
		if made := s.patterned(w, name, own); made != "" {
			return Literal(made)
		}
		s.Lack("no value could be made for the pattern of %s", name)
	}
	switch format {
	case "email", "idn-email":
		return `"{{random.` + label + `}}@example.com"`
	case "uri", "url", "iri", "uri-reference":
		return `"https://example.com/{{random.` + label + `}}"`
	case "hostname":
		return `"{{random.` + label + `}}.example.com"`
	case "uuid":
		return `"{{uuid.` + label + `}}"`
	case "password":
		// Its repeat in another field must be the same.
		return fmt.Sprintf(`"Aa1!{{random.%s.pass:%d}}"`, w.label, max(lengthWithin(own, 16)-len("Aa1!"), 1))
	case "past":
		return Literal(s.today.AddDate(-1, 0, 0).Format(time.DateOnly))
	case "binary":
		if w.request != nil && extensionFor(w.Op, name) != "" {
			return `"@` + s.FileFor(w.Op, name) + `"`
		}
		s.Say(`write %s.txt "{{random.%s}}"`, label, label)
		return `"@` + label + `.txt"`
	}
	if example != "" && own.Format == "" && !isProse(name, example) && !strings.HasPrefix(format, "date") {
		return Literal(s.vary(example))
	}
	if made := s.formatted(w, name, format, example); made != "" && fits(own, made) {
		return Literal(made)
	}
	// A longer text shows a server that keeps only the start.
	const middle = " and some more words before "
	if sentence := len(middle) + 20; lengthWithin(own, sentence) == sentence &&
		model.EndsIn(name, "description", "body", "content", "text", "notes", "comment", "message", "bio") {
		return `"{{random.` + label + `}}` + middle + `{{random.` + label + `.end}}"`
	}
	if length := lengthWithin(own, 10); length != 10 {
		label += fmt.Sprintf(":%d", length)
	}
	return `"{{random.` + label + `}}"`
}

func lengthWithin(own *schema.Schema, usual int) int {
	return max(own.MinLength, min(usual, cmp.Or(own.MaxLength, usual)))
}

func fits(own *schema.Schema, text string) bool {
	return lengthWithin(own, utf8.RuneCountInString(text)) == utf8.RuneCountInString(text)
}

// formatOf reads a format out of a field's name.
func formatOf(name string) string {
	switch {
	case model.Suggests(name, "password"):
		return "password"
	case strings.HasSuffix(name, "At") || strings.HasSuffix(name, "_at") ||
		model.EndsIn(name, "datetime", "timestamp", "starttime", "endtime"):
		return "date-time"
	case name == "date" || strings.HasSuffix(name, "Date") ||
		strings.HasSuffix(name, "_date") || model.EndsIn(name, "birthday", "dateofbirth"):
		return "date"
	case model.EndsIn(name, "url", "uri", "website", "link", "permalink", "imageurl", "avatarurl"):
		return "uri"
	case model.Mentions(name, "base64"):
		return "byte"
	case model.EndsIn(name, "telephone", "cellphone"):
		return "phone"
	case model.EndsIn(name, "email", "emails", "emailaddress"):
		return "email"
	}
	for format := range strings.FieldsSeq("phone currency country color colour timezone locale language isbn zip postalcode") {
		if model.EndsIn(name, format, format+"code", format+"number") {
			return format
		}
	}
	return ""
}

// isProse tells a field that takes any words from one whose example shows a form, such as AB-123.
func isProse(name, example string) bool {
	return strings.Contains(example, " ") ||
		model.Suggests(name, "name", "title", "descr", "text", "body", "content", "note", "label", "comment", "summary",
			"message", "subject", "slug", "tag", "author", "bio", "login", "handle", "key")
}

// vary gives an example other digits, so that two items do not clash.
func (s *Script) vary(example string) string {
	if strings.ContainsAny(example, ":./") || strings.Count(example, "-") > 1 {
		return example // A time, a date, a version or a number with a check digit.
	}
	return strings.Map(func(r rune) rune {
		if r >= '1' && r <= '9' {
			return '1' + rune(s.random.IntN(9))
		}
		return r
	}, example)
}

func (s *Script) formatted(w want, name, format, example string) string {
	pick := func(options ...string) string { return options[w.variant%len(options)] }
	switch format {
	case "date", "date-time", "time":
		if _, err := time.Parse(time.DateOnly, example); err == nil {
			format = "date"
		}
		return s.moment(w, name).Format(map[string]string{"date": time.DateOnly, "date-time": time.RFC3339, "time": time.TimeOnly}[format])
	case "ipv4":
		return fmt.Sprintf("192.0.2.%d", 1+s.random.IntN(250))
	case "ipv6":
		return fmt.Sprintf("2001:db8::%x", 1+s.random.IntN(0xfff))
	case "byte":
		return s.matching(&schema.Schema{Pattern: "[A-Za-z]{12}"})
	case "duration":
		return pick("PT1H", "PT2H", "PT3H")
	case "decimal":
		return fmt.Sprintf("%d.50", 10+s.random.IntN(80))
	case "phone":
		return fmt.Sprintf("+1%s55501%02d", pick("202", "212", "312"), s.random.IntN(100))
	case "currency":
		return pick("USD", "EUR", "USD")
	case "country":
		return pick("US", "DE", "FR")
	case "color", "colour":
		return fmt.Sprintf("#%06x", s.random.IntN(1<<24))
	case "timezone":
		return pick("Europe/Paris", "Asia/Tokyo", "UTC")
	case "locale", "language":
		return pick("en", "de", "fr")
	case "zip", "postalcode":
		return fmt.Sprint(10000 + s.random.IntN(80000))
	case "isbn":
		digits, sum := "978"+s.matching(&schema.Schema{Pattern: `\d{9}`}), 0
		for i, digit := range digits {
			sum += int(digit-'0') * (1 + i%2*2)
		}
		return digits + fmt.Sprint((10-sum%10)%10)
	}
	return ""
}

// moment gives each item a span of its own some weeks ahead, which ends after it starts. What has happened lies in the past.
func (s *Script) moment(w want, name string) time.Time {
	const spans = 80
	if s.spans[w.label] == 0 {
		s.spanCount++
		s.spans[w.label] = 1 + (int(uint64(s.seed)%spans)+s.spanCount)%spans
	}
	start := s.today.UTC().Truncate(24*time.Hour).AddDate(0, 0, 14+4*s.spans[w.label]).Add(10 * time.Hour)
	switch {
	case model.Suggests(name, "birth", "born", "dob"):
		return start.AddDate(-30, 0, 0)
	case model.Suggests(name, "end", "until", "due", "expir", "checkout", "deadline", "return", "finish", "close") || name == "to":
		if model.Suggests(name, "date", "checkout") {
			start = start.AddDate(0, 0, 2)
		}
		return start.Add(time.Hour)
	case (model.IsEventTime(name) || model.EndsIn(name, "timestamp")) && !model.Suggests(name, "schedul", "plann", "start"):
		return start.AddDate(-1, 0, 0)
	}
	return start
}
