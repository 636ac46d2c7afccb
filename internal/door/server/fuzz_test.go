package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/yamltree"
)

func FuzzTokens(f *testing.F) {
	const main = "the-main-token-0000"
	for _, seed := range []string{
		"# name scopes token\nci read,EXEC 0123456789abcdef\n", "a read " + main, "a\tprobe\u00a00123456789abcdef\r\na",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tokens, err := ParseTokens("tokens", text, main)
		if again, _ := ParseTokens("tokens", strings.ReplaceAll(text, "\n", "\r\n"), main); !reflect.DeepEqual(tokens, again) {
			t.Errorf("CRLF gives %v for %v", again, tokens)
		}
		if refused, _ := errors.AsType[*refusal.Error](err); err != nil &&
			(refused == nil || int(refused.Location.GetLine()) > strings.Count(text, "\n")+1) {
			t.Errorf("%v is no refusal with a line of the file", err)
		}
		ring := newKeyring(main, tokens)
		for _, token := range append(tokens, mainToken(main)) {
			if found := ring.find("Bearer " + token.Secret); !reflect.DeepEqual(found, &token) || len(token.Secret) < shortestToken {
				t.Errorf("%v is found as %v", token, found)
			}
		}
	})
}

// FuzzRequest gives one text to each reader of a request's parts. Nothing is dialled.
func FuzzRequest(f *testing.F) {
	for _, seed := range []string{
		"4", "-1", "2147483648", "127.0.0.1:1", "[::1]:1", "LocalHost:", `{"a\"[": ["\\", {}]}`, "[[[[[[[[[[[1]]]]]]]]]]]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		address := &url.URL{RawQuery: "afterSequence=9"}
		if resumeAfter(text, address) == nil {
			want, _ := strconv.ParseInt(text, 10, 32)
			if address.RawQuery != "after_sequence="+strconv.FormatInt(want, 10) || want < 0 {
				t.Errorf("Last-Event-ID gives %s", address.RawQuery)
			}
		}
		if host, _, _ := net.SplitHostPort(text); IsLoopback(text) &&
			strings.ToLower(host) != "localhost" && !netip.MustParseAddr(host).IsLoopback() {
			t.Error("it is taken for loopback")
		}

		const room = 10
		body := []byte(strings.Repeat("[", yamltree.MaxDepth-room) + text + strings.Repeat("]", yamltree.MaxDepth-room))
		if err := CheckNesting(body); json.Valid(body) && (err != nil) != (depthOf(body) > yamltree.MaxDepth) {
			t.Errorf("%d levels give %v", depthOf(body), err)
		}
	})
}

func depthOf(body []byte) (deepest int) {
	decoder, depth := json.NewDecoder(bytes.NewReader(body)), 0
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch token {
		case json.Delim('['), json.Delim('{'):
			depth++
		case json.Delim(']'), json.Delim('}'):
			depth--
		}
		deepest = max(deepest, depth)
	}
	return deepest
}
