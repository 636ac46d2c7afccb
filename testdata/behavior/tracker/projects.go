package main

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

var projectRules = rules{
	"name": trimmed(1, 60), "description": nullable(trimmed(0, 500)),
	"visibility": oneOf("private", "team", "public"), "contactEmail": nullable(email),
}

type recordHandler func(http.ResponseWriter, *http.Request, record)

func newRecord(defaults, fields record) record {
	defaults["id"], defaults["createdAt"] = newID(), stamp(time.Now())
	change(defaults, fields)
	return defaults
}

func change(item, fields record) {
	maps.Copy(item, fields)
	item["updatedAt"] = stamp(time.Now())
}

func has(name string, value any) func(record) bool {
	return func(item record) bool { return item[name] == value }
}

func slug(name string) string { return strings.Join(strings.Fields(strings.ToLower(name)), "-") }

func readRecord(w http.ResponseWriter, _ *http.Request, item record) {
	answerRecord(w, http.StatusOK, item)
}

func (s *server) inProject(next recordHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		at := slices.IndexFunc(s.projects, has("id", r.PathValue("projectId")))
		if at < 0 {
			refuse(w, http.StatusNotFound, "no such project")
			return
		}
		next(w, r, s.projects[at])
	}
}

func (s *server) addProject(fields record) record {
	project := newRecord(record{"slug": slug(fields.text("name")), "description": nil, "visibility": "private", "contactEmail": nil}, fields)
	s.projects = append(s.projects, project)
	return project
}

// nameIsFree answers the request and gives false if a project other than id has the name.
func (s *server) nameIsFree(w http.ResponseWriter, name, id string) bool {
	taken := slices.ContainsFunc(s.projects, func(p record) bool { return p["id"] != id && strings.EqualFold(p.text("name"), name) })
	if taken {
		refuse(w, http.StatusConflict, "a project has that name")
	}
	return !taken
}

func (s *server) listProjects(w http.ResponseWriter, r *http.Request) { answerPage(w, r, s.projects) }

func (s *server) createProject(w http.ResponseWriter, r *http.Request) {
	if fields, ok := projectRules.read(w, r, "name"); ok && s.nameIsFree(w, fields.text("name"), "") {
		answerRecord(w, http.StatusCreated, s.addProject(fields))
	}
}

func (s *server) updateProject(w http.ResponseWriter, r *http.Request, project record) {
	if fields, ok := projectRules.read(w, r); ok && s.nameIsFree(w, fields.text("name"), project.text("id")) {
		change(project, fields)
		project["slug"] = slug(project.text("name"))
		answerRecord(w, http.StatusOK, project)
	}
}

func (s *server) deleteProject(w http.ResponseWriter, _ *http.Request, project record) {
	s.projects = slices.DeleteFunc(s.projects, has("id", project["id"]))
	s.tasks = slices.DeleteFunc(s.tasks, has("projectId", project["id"]))
	w.WriteHeader(http.StatusNoContent)
}
