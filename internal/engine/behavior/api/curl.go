package api

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// curl writes a request for a POSIX shell. Variables stand for credentials and for whatever else a report would mask.
func (d *driver) curl(method string, address *url.URL, sent body) string {
	words := []string{"curl", "-i", "-g", "-X", quoted(method)}
	if method == http.MethodHead {
		words = []string{"curl", "-I", "-g"}
	}
	words = append(words, d.urlWord(address)) // After "$TOKEN" it would be taken for that token, and masked.
	for _, name := range slices.Sorted(maps.Keys(d.header)) {
		value, variable := d.header.Get(name), d.variable(name)
		switch scheme, _, hasScheme := strings.Cut(value, " "); {
		case name == "Authorization" && strings.EqualFold(scheme, "Basic"):
			words = append(words, "-u", `"$`+cmp.Or(variable, "USER_AND_PASSWORD")+`"`)
		case name == "Authorization" && hasScheme && variable == "":
			words = append(words, "-H", quoted(name+": "+scheme+" ")+`"$TOKEN"`)
		default:
			words = append(words, "-H", d.word(name+": "+value, variable))
		}
	}
	if len(d.jar.Cookies(address)) > 0 {
		words = append(words, "-b", `"$COOKIES"`)
	}
	words = append(words, d.bodyWords(sent)...)
	return strings.Join(words, " ")
}

func (d *driver) urlWord(address *url.URL) string {
	target, variable := address.String(), ""
	for _, name := range slices.Sorted(maps.Keys(d.query)) {
		separator := "&"
		if !strings.Contains(target, "?") {
			separator = "?"
		}
		target, variable = target+separator+url.QueryEscape(name)+"="+url.QueryEscape(d.query.Get(name)), cmp.Or(d.variable("?"+name), variable)
	}
	return d.word(target, variable)
}

// variable names the environment variable that a header or a query parameter was filled from, if any.
func (d *driver) variable(name string) string {
	for _, variable := range step.EnvNames(string(d.written[name])) {
		if !strings.ContainsAny(variable, ".:-") {
			return variable
		}
	}
	return ""
}

func (d *driver) bodyWords(sent body) (words []string) {
	if fields, _ := sent.fields.(map[string]any); strings.HasPrefix(sent.mediaType, "multipart/") {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			for _, value := range formValues(fields[name]) {
				flag := "--form-string"
				if strings.HasPrefix(value, "@") {
					flag = "-F"
				}
				words = append(words, flag, d.word(name+"="+value, ""))
			}
		}
		return words
	}
	if sent.mediaType != "" && d.header.Get("Content-Type") == "" {
		words = []string{"-H", quoted("Content-Type: " + sent.mediaType)}
	}
	switch {
	case sent.file != "":
		return append(words, "--data-binary", quoted("@"+sent.file))
	case sent.mediaType != "":
		return append(words, "--data-raw", d.word(string(sent.content), ""))
	}
	return nil
}

// word quotes a text, with a variable in the place of each secret.
func (d *driver) word(text, variable string) string {
	parts := strings.Split(d.setting.Secrets.Known(text), redact.Mask)
	for i, part := range parts {
		pieces := strings.Split(redact.Text(part), redact.Mask)
		for k, piece := range pieces {
			pieces[k] = quoted(piece)
		}
		parts[i] = strings.Join(pieces, `"$MASKED"`)
	}
	return cmp.Or(strings.Join(parts, `"$`+cmp.Or(variable, "SECRET")+`"`), "''")
}

func quoted(text string) string {
	if text == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
