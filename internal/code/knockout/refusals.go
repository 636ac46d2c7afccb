package knockout

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
)

var statusNames = sync.OnceValue(func() map[string]int {
	names := map[string]int{"unprocessablecontent": http.StatusUnprocessableEntity}
	for status := http.StatusOK; status <= http.StatusNetworkAuthenticationRequired; status++ {
		if name := http.StatusText(status); name != "" {
			names[strings.ToLower(strings.ReplaceAll(name, " ", ""))] = status
		}
	}
	return names
})

// StatusOf gives the HTTP status that a token may be, or 0: 409, StatusConflict, HTTP_409_CONFLICT, CONFLICT, ConflictException.
func StatusOf(token syntax.Token) int {
	if status, err := strconv.Atoi(token.Text); err == nil && token.Sort == syntax.Numeral && http.StatusText(status) != "" && status >= 200 {
		return status
	}
	name := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(token.Text, "Status"), "is"), "Exception")
	if token.Sort != syntax.Word || name == token.Text && name != strings.ToUpper(name) {
		return 0
	}
	return statusNames()[strings.ToLower(strings.ReplaceAll(strings.TrimLeft(strings.TrimPrefix(name, "HTTP_"), "0123456789"), "_", ""))]
}

// Refuses reports whether some code raises, returns, collects or expects an error.
func Refuses(tokens []syntax.Token) bool {
	return slices.ContainsFunc(tokens, func(token syntax.Token) bool {
		return StatusOf(token) >= http.StatusBadRequest || token.Sort == syntax.Word && words.Split(token.Text).Has(
			"raise", "raises", "throw", "throws", "err", "errs", "error", "errors", "errorf", "exception", "abort", "panic", "fail",
			"reject", "rejects", "invalid", "problem", "problems", "violations", "stderr")
	})
}
