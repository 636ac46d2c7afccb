// Command tracker is an honest API of projects and their tasks, with accounts, envelopes and cursors.
package main

import (
	"flag"
	"log"
	"net/http"
	"strings"
	"sync"
)

type server struct {
	passwords map[string]string
	sessions  map[string]bool
	projects  []record
	tasks     []record
}

func main() {
	port := flag.String("port", "8124", "the loopback port to listen on")
	flag.Parse()
	s := &server{passwords: map[string]string{}, sessions: map[string]bool{}}
	for _, name := range []string{"Website", "Billing", "Mobile app", "Hiring", "Office move"} {
		s.addProject(record{"name": name})
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /auth/register", s.register)
	mux.HandleFunc("POST /auth/login", s.login)
	for pattern, handle := range map[string]http.HandlerFunc{
		"GET /projects":                                      s.listProjects,
		"POST /projects":                                     s.createProject,
		"GET /projects/{projectId}":                          s.inProject(readRecord),
		"PATCH /projects/{projectId}":                        s.inProject(s.updateProject),
		"DELETE /projects/{projectId}":                       s.inProject(s.deleteProject),
		"GET /projects/{projectId}/tasks":                    s.inProject(s.listTasks),
		"POST /projects/{projectId}/tasks":                   s.inProject(s.createTask),
		"GET /projects/{projectId}/tasks/{taskId}":           s.inTask(readRecord),
		"PATCH /projects/{projectId}/tasks/{taskId}":         s.inTask(updateTask),
		"DELETE /projects/{projectId}/tasks/{taskId}":        s.inTask(s.deleteTask),
		"POST /projects/{projectId}/tasks/{taskId}/complete": s.inTask(completeTask),
	} {
		mux.HandleFunc(pattern, s.signedIn(handle))
	}
	var lock sync.Mutex
	log.Fatal(http.ListenAndServe("127.0.0.1:"+*port, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		lock.Lock()
		defer lock.Unlock()
		http.StripPrefix("/api/v1", mux).ServeHTTP(w, r)
	})))
}

func (s *server) signedIn(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); !ok || !s.sessions[token] {
			refuse(w, http.StatusUnauthorized, "log in first")
			return
		}
		next(w, r)
	}
}

var accountRules = rules{"email": email, "password": password}

func (s *server) register(w http.ResponseWriter, r *http.Request) {
	account, ok := accountRules.read(w, r, "email", "password")
	if !ok {
		return
	}
	if _, taken := s.passwords[account.text("email")]; taken {
		refuse(w, http.StatusConflict, "that email has an account")
		return
	}
	s.passwords[account.text("email")] = account.text("password")
	answer(w, http.StatusCreated, record{"data": record{"id": newID(), "email": account["email"]}})
}

func (s *server) login(w http.ResponseWriter, r *http.Request) {
	account, ok := accountRules.read(w, r, "email", "password")
	if !ok {
		return
	}
	if s.passwords[account.text("email")] != account.text("password") {
		refuse(w, http.StatusUnauthorized, "wrong email or password")
		return
	}
	token := newID()
	s.sessions[token] = true
	answer(w, http.StatusOK, record{"data": record{"accessToken": token, "tokenType": "Bearer", "expiresIn": 3600}})
}
