package infer

import (
	"net/http"
	"slices"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// StatesAccepted reports whether a text says that the system answers 202.
func StatesAccepted(text string) bool {
	return slices.Contains(statedStatuses(english.Split(text)), http.StatusAccepted)
}
