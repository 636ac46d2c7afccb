package main

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"slices"
	"time"
)

const pageSize = 2

type record map[string]any

func (r record) text(name string) string {
	text, _ := r[name].(string)
	return text
}

func newID() string {
	var b [16]byte
	rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func stamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }

func cursorAt(r record) string {
	return base64.StdEncoding.EncodeToString([]byte("at:" + r.text("id")))
}

func answerPage(w http.ResponseWriter, r *http.Request, all []record) {
	start := 0
	if cursor := r.URL.Query().Get("cursor"); cursor != "" {
		if start = slices.IndexFunc(all, func(item record) bool { return cursorAt(item) == cursor }); start < 0 {
			refuse(w, http.StatusBadRequest, "unknown cursor")
			return
		}
	}
	end := min(start+pageSize, len(all))
	meta := record{"total": len(all), "nextCursor": nil}
	if end < len(all) {
		meta["nextCursor"] = cursorAt(all[end])
	}
	answer(w, http.StatusOK, record{"data": append([]record{}, all[start:end]...), "meta": meta})
}

func answerRecord(w http.ResponseWriter, status int, item record) {
	answer(w, status, record{"data": item, "meta": record{"requestId": newID()}})
}

func answer(w http.ResponseWriter, status int, body record) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	if err := json.NewEncoder(w).Encode(body); err != nil {
		log.Print(err)
	}
}

func refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, record{"error": record{"status": status, "message": message}})
}
