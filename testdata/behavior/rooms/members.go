package main

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

type profile struct {
	Name    string `json:"name"`
	Company string `json:"company"`
}

type member struct {
	ID    string `json:"id"`
	Email string `json:"email"`
	profile
	passwordHash string
}

type credentials struct {
	Email    string `json:"email"`
	Password string `json:"password"`
}

var emailPattern = regexp.MustCompile(`^[^@\s]+@[^@\s]+\.[^@\s]+$`)

func (p profile) check() error {
	return cmp.Or(checkLength("name", p.Name, 1, 80), checkLength("company", p.Company, 0, 80))
}

func (c credentials) check() error {
	if !emailPattern.MatchString(c.Email) {
		return errors.New("email must be a valid email address")
	}
	return cmp.Or(checkLength("email", c.Email, 3, 254), checkLength("password", c.Password, 8, 72))
}

func (m *member) hash(password string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(m.ID+password)))
}

func (s *server) memberByEmail(email string) *member {
	for _, m := range s.members {
		if m.Email == email || strings.EqualFold(m.Email, email) && s.fault != "email-case-duplicate" {
			return m
		}
	}
	return nil
}

func (s *server) register(c *call) reply {
	var input struct {
		credentials
		profile
	}
	if err := c.read(&input, "name", "email", "password"); err != nil {
		return s.invalid(err)
	}
	if err := cmp.Or(input.credentials.check(), input.profile.check()); err != nil {
		return s.invalid(err)
	}
	if s.memberByEmail(input.Email) != nil {
		return refuse(http.StatusConflict, "email is already registered")
	}
	m := &member{ID: newID(), Email: input.Email, profile: input.profile}
	m.passwordHash = m.hash(input.Password)
	if s.variant == "lowercase-email" {
		m.Email = strings.ToLower(m.Email)
	}
	s.members = append(s.members, m)
	return reply{http.StatusCreated, m}
}

func (s *server) login(c *call) reply {
	var input credentials
	if err := c.read(&input, "email", "password"); err != nil {
		return s.invalid(err)
	}
	m := s.memberByEmail(input.Email)
	if m == nil || m.hash(input.Password) != m.passwordHash && s.fault != "wrong-password-accepted" {
		return refuse(http.StatusUnauthorized, "wrong email or password")
	}
	token := rand.Text()
	s.sessions[token] = m
	if s.variant == "cookie" {
		c.replyHeader.Set("Set-Cookie", "session="+token+"; Path=/; HttpOnly; SameSite=Lax")
		return reply{http.StatusOK, map[string]any{"member": m}}
	}
	return reply{http.StatusOK, map[string]any{"token": token, "member": m}}
}

func (s *server) token(c *call) string {
	if s.variant == "cookie" {
		if cookie, err := c.Cookie("session"); err == nil {
			return cookie.Value
		}
	} else if token, ok := strings.CutPrefix(c.Header.Get("Authorization"), "Bearer "); ok {
		return token
	}
	return ""
}

func (s *server) signedIn(next handler) handler {
	return func(c *call) reply {
		if c.member = s.sessions[s.token(c)]; c.member == nil {
			return refuse(http.StatusUnauthorized, "sign in first")
		}
		return next(c)
	}
}

func (s *server) logout(c *call) reply {
	if s.fault != "logout-keeps-session" {
		delete(s.sessions, s.token(c))
	}
	if s.variant == "cookie" {
		c.replyHeader.Set("Set-Cookie", "session=; Path=/; Max-Age=0")
	}
	return reply{status: http.StatusNoContent}
}

func (s *server) readProfile(c *call) reply {
	if s.fault == "hash-echoed" {
		return reply{http.StatusOK, struct {
			*member
			Hash string `json:"password_hash"`
		}{c.member, c.member.passwordHash}}
	}
	return reply{http.StatusOK, c.member}
}

func (s *server) updateProfile(c *call) reply {
	edited := c.member.profile
	if err := c.read(&edited); err != nil {
		return s.invalid(err)
	}
	if err := edited.check(); err != nil {
		return s.invalid(err)
	}
	c.member.profile = edited
	return reply{http.StatusOK, c.member}
}
