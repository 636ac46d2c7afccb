package main

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const (
	customer = "customer"
	manager  = "manager"
)

type account struct {
	ID           int    `json:"id"`
	Username     string `json:"username"`
	Role         string `json:"role"`
	passwordHash [sha256.Size]byte
}

type credentials struct {
	Username string `json:"username"`
	Password string `json:"password"`
}

var usernamePattern = regexp.MustCompile(`^[A-Za-z0-9_.-]{3,40}$`)

func (c credentials) hash() [sha256.Size]byte {
	return sha256.Sum256([]byte(c.Username + ":" + c.Password))
}

func (s *server) register(c *call) reply {
	var input struct {
		credentials
		Role any `json:"role"`
	}
	if err := c.read(&input, "username", "password"); err != nil {
		return invalid(err)
	}
	if err := cmp.Or(checkPattern("username", input.Username, usernamePattern), checkLength("password", input.Password, 10, 128)); err != nil {
		return invalid(err)
	}
	taken := slices.ContainsFunc(s.accounts, func(a *account) bool { return a.Username == input.Username })
	if taken && s.fault != "duplicate-username" {
		return s.reject("username is already taken")
	}
	a := &account{ID: len(s.accounts) + 1, Username: input.Username, Role: customer, passwordHash: input.hash()}
	if s.fault == "role-writable" && input.Role == manager {
		a.Role = manager
	}
	s.accounts = append(s.accounts, a)
	return reply{http.StatusCreated, a}
}

func (s *server) login(c *call) reply {
	var input credentials
	if err := c.read(&input, "username", "password"); err != nil {
		return invalid(err)
	}
	for _, a := range s.accounts {
		if a.Username == input.Username && a.passwordHash == input.hash() {
			token := rand.Text()
			s.sessions[token] = a
			return reply{http.StatusCreated, map[string]string{"accessToken": token}}
		}
	}
	return refuse(http.StatusUnauthorized, "invalid credentials")
}

func (s *server) logout(c *call) reply {
	// The entry stays, so that the any-token fault does not bring a revoked token back.
	s.sessions[s.token(c)] = nil
	return reply{status: http.StatusNoContent}
}

func readAccount(c *call) reply { return reply{http.StatusOK, c.account} }

func (s *server) token(c *call) string {
	if s.variant == "api-key" {
		return c.Header.Get("X-Access-Token")
	}
	if token, ok := strings.CutPrefix(c.Header.Get("Authorization"), "Bearer "); ok {
		return token
	}
	return ""
}

func (s *server) loggedIn(next handler) handler {
	return func(c *call) reply {
		var issued bool
		c.account, issued = s.sessions[s.token(c)]
		if s.fault == "any-token" && !issued && s.token(c) != "" {
			c.account = s.accounts[1]
		}
		if c.account == nil {
			return refuse(http.StatusUnauthorized, "a valid access token is required")
		}
		return next(c)
	}
}

func (s *server) managerOnly(next handler) handler {
	return s.loggedIn(func(c *call) reply {
		if c.account.Role != manager {
			return refuse(http.StatusForbidden, "the manager role is required")
		}
		return next(c)
	})
}
