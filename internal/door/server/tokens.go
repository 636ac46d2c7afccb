package server

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/service"
)

// Token is a bearer token, with the user that it stands for.
type Token struct {
	service.User
	Secret string
}

const (
	mainTokenName = "main"
	shortestToken = 16
	longestName   = 64
)

func mainToken(secret string) Token {
	return Token{service.User{Name: mainTokenName, Scopes: service.AllScopes}, secret}
}

// ParseTokens reads lines of "NAME SCOPE,SCOPE TOKEN" for the tokens beside the main one.
// A refusal quotes nothing, since a token may stand in any column of a bad line.
func ParseTokens(path, text, mainSecret string) ([]Token, error) {
	var tokens []Token
	names, secrets := map[string]bool{mainTokenName: true}, map[string]bool{mainSecret: true}
	for i, line := range strings.Split(text, "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		token, fault := parseToken(fields)
		switch {
		case fault != "":
		case names[token.Name]:
			fault = "the name is taken, by an earlier line or by the " + mainTokenName + " token"
		case secrets[token.Secret]:
			fault = "the token is the same as an earlier line's or as the " + mainTokenName + " token"
		}
		if fault != "" {
			return nil, refusal.At(refusal.DocumentMalformed, &pb.Location{Path: path, Line: int32(i + 1)}, "%s", fault)
		}
		names[token.Name], secrets[token.Secret], tokens = true, true, append(tokens, token)
	}
	return tokens, nil
}

func parseToken(fields []string) (token Token, fault string) {
	if len(fields) != 3 {
		return token, "a line has three words: a name, scopes joined by commas, and the token"
	}
	token = Token{service.User{Name: fields[0]}, fields[2]}
	for scope := range strings.SplitSeq(strings.ToLower(fields[1]), ",") {
		if token.Scopes = append(token.Scopes, service.Scope(scope)); !slices.Contains(service.AllScopes, service.Scope(scope)) {
			return token, "the second word may hold only the scopes read, exec and probe, joined by commas"
		}
	}
	switch {
	case strings.ContainsFunc(token.Name+token.Secret, func(r rune) bool { return r < ' ' || r > '~' }):
		fault = "a name and a token may hold only printable ASCII characters"
	case len(token.Name) > longestName:
		fault = fmt.Sprintf("a name has at most %d characters", longestName)
	case len(token.Secret) < shortestToken:
		fault = fmt.Sprintf("a token has at least %d characters", shortestToken)
	}
	return token, fault
}

// keyring finds a token by its digest, so the time that takes tells nothing of a secret.
type keyring map[[sha256.Size]byte]*Token

func newKeyring(mainSecret string, others []Token) keyring {
	ring := keyring{}
	for _, token := range append(slices.Clone(others), mainToken(mainSecret)) {
		ring[sha256.Sum256([]byte(token.Secret))] = &token
	}
	return ring
}

// find gives the token of an Authorization header, or nil.
func (k keyring) find(header string) *Token {
	scheme, secret, _ := strings.Cut(header, " ")
	if secret = strings.TrimSpace(secret); secret == "" || !strings.EqualFold(scheme, "Bearer") {
		return nil
	}
	return k[sha256.Sum256([]byte(secret))]
}
