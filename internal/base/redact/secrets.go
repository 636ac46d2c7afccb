package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// minSecretLength keeps values such as "1" and "true" from masking all of a text.
const minSecretLength = 6

// Secrets masks values that are known to be secret, whatever they look like.
// The zero value knows none. It is safe for concurrent use.
type Secrets struct {
	mutex  sync.RWMutex
	values map[string]bool
	forms  trie
}

// Add makes values known, in the encodings in which programs commonly echo them.
func (s *Secrets) Add(values ...string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.values == nil {
		s.values = map[string]bool{}
	}
	for _, value := range values {
		if value == "" || s.values[value] {
			continue
		}
		s.values[value] = true
		for _, form := range formsOf(value) {
			s.forms.add(form)
		}
	}
}

// formsOf escapes a value up to three times, since a JSON body may be echoed in a JSON string, which a report then quotes.
func formsOf(value string) []string {
	forms := []string{value}
	for _, escape := range []func(string) []string{escapes, escapes, func(text string) []string { return []string{inJSON(text)} }} {
		for _, form := range forms {
			forms = append(forms, escape(form)...)
		}
		slices.Sort(forms)
		forms = slices.Compact(forms)
	}
	return append(forms, base64.RawStdEncoding.EncodeToString([]byte(value)), base64.RawURLEncoding.EncodeToString([]byte(value)))
}

// inJSON escapes only what JSON demands.
var inJSON = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace

// escapes gives a text as URLs, HTML and each sort of JSON writer have it.
func escapes(text string) []string {
	quoted, _ := json.Marshal(text) // A string always marshals.
	plain, htmlSafe := inJSON(text), string(quoted[1:len(quoted)-1])
	slashed := strings.ReplaceAll(plain, "/", `\/`)
	return []string{
		plain, htmlSafe, slashed, inASCII(plain, `\u%04x`), inASCII(plain, `\u%04X`), inASCII(slashed, `\u%04x`),
		url.QueryEscape(text), url.PathEscape(text), html.EscapeString(text),
	}
}

func inASCII(text, format string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, format, unit)
		}
	}
	return out.String()
}

// AddFromEnvironment makes known the values of the NAME=value entries whose names sound secret.
func (s *Secrets) AddFromEnvironment(entries []string) {
	for _, entry := range entries {
		if name, value, _ := strings.Cut(entry, "="); IsSecretName(name) && len(value) >= minSecretLength && !strings.HasPrefix(value, "/") {
			s.Add(value)
		}
	}
}

// IsSecretName reports whether a variable, header or field of that name holds a credential.
func IsSecretName(name string) bool {
	name = strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "_", ""), "-", "")
	return slices.ContainsFunc([]string{
		"token", "secret", "password", "passwd", "passphrase", "apikey", "accesskey", "privatekey", "secretkey", "modelkey",
		"credential", "credentials", "authorization", "cookie", "jwt", "sessionid",
	}, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// Known masks the known values, and nothing else.
func (s *Secrets) Known(text string) string {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	var out strings.Builder
	kept := 0
	for at := 0; at < len(text); at++ {
		// The longest, so that a secret which starts with another leaves no tail.
		if length := s.forms.longestPrefix(text[at:]); length > 0 {
			out.WriteString(text[kept:at] + Mask)
			kept, at = at+length, at+length-1
		}
	}
	return out.String() + text[kept:]
}

// Text masks the known values, and whatever else looks like a credential.
func (s *Secrets) Text(text string) string { return Text(s.Known(text)) }

// trie is a set of texts that can grow between searches. A strings.Replacer
// would be built anew for each secret that a run meets.
type trie struct {
	// Nodes are numbered from the root, which is 0.
	children map[edge]int32
	isEnd    map[int32]bool
	// isStart spares most bytes of a text a lookup.
	isStart [256]bool
}

type edge struct {
	from  int32
	label byte
}

func (t *trie) add(text string) {
	if t.children == nil {
		t.children, t.isEnd = map[edge]int32{}, map[int32]bool{}
	}
	node := int32(0)
	for i := range len(text) {
		step := edge{node, text[i]}
		if t.children[step] == 0 {
			t.children[step] = int32(len(t.children) + 1)
		}
		node = t.children[step]
	}
	t.isStart[text[0]], t.isEnd[node] = true, true
}

// longestPrefix gives the length of the longest member that text starts with, or 0.
func (t *trie) longestPrefix(text string) (length int) {
	if !t.isStart[text[0]] {
		return 0
	}
	node := int32(0)
	for i := range len(text) {
		if node = t.children[edge{node, text[i]}]; node == 0 {
			break
		}
		if t.isEnd[node] {
			length = i + 1
		}
	}
	return length
}
