package main

import (
	"net/http"
	"slices"
	"time"
)

var taskRules = rules{
	"title": trimmed(1, 100), "priority": oneOf("low", "normal", "high"),
	"dueAt": nullable(instant), "points": nullable(points), "labels": labels,
}

func (s *server) inTask(next recordHandler) http.HandlerFunc {
	return s.inProject(func(w http.ResponseWriter, r *http.Request, project record) {
		at := slices.IndexFunc(s.tasks, has("id", r.PathValue("taskId")))
		if at < 0 || s.tasks[at]["projectId"] != project["id"] {
			refuse(w, http.StatusNotFound, "no such task")
			return
		}
		next(w, r, s.tasks[at])
	})
}

func (s *server) listTasks(w http.ResponseWriter, r *http.Request, project record) {
	var newestFirst []record
	for _, task := range slices.Backward(s.tasks) {
		if task["projectId"] == project["id"] {
			newestFirst = append(newestFirst, task)
		}
	}
	answerPage(w, r, newestFirst)
}

func (s *server) createTask(w http.ResponseWriter, r *http.Request, project record) {
	fields, ok := taskRules.read(w, r, "title")
	if !ok {
		return
	}
	task := newRecord(record{
		"projectId": project["id"], "status": "open", "priority": "normal",
		"dueAt": nil, "points": nil, "labels": []string{}, "completedAt": nil,
	}, fields)
	s.tasks = append(s.tasks, task)
	answerRecord(w, http.StatusCreated, task)
}

func updateTask(w http.ResponseWriter, r *http.Request, task record) {
	if fields, ok := taskRules.read(w, r); ok {
		change(task, fields)
		answerRecord(w, http.StatusOK, task)
	}
}

func completeTask(w http.ResponseWriter, _ *http.Request, task record) {
	if task["status"] == "done" {
		refuse(w, http.StatusConflict, "the task is done already")
		return
	}
	change(task, record{"status": "done", "completedAt": stamp(time.Now())})
	answerRecord(w, http.StatusOK, task)
}

func (s *server) deleteTask(w http.ResponseWriter, _ *http.Request, task record) {
	s.tasks = slices.DeleteFunc(s.tasks, has("id", task["id"]))
	w.WriteHeader(http.StatusNoContent)
}
