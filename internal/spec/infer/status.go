package infer

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// FailureStatus gives the HTTP status for the condition of a failure.
func FailureStatus(condition string) (status int, confidence pb.Confidence) {
	words := english.Split(condition)
	signs := func(status int) bool { return english.List("status." + strconv.Itoa(status)).In(words) }
	for _, status := range []int{429, 401, 403, 404, 503, 500} {
		if signs(status) {
			return status, High
		}
	}
	dependency := english.List("dependency").In(words)
	switch {
	case dependency && english.List("sign.unavailable").In(words):
		return http.StatusServiceUnavailable, High
	case words.Has("already"):
		return http.StatusConflict, High
	case signs(http.StatusBadRequest):
		return http.StatusBadRequest, High
	case words.Is(0, "no") && words.Has("found", "exists", "exist", "matches", "match"):
		return http.StatusNotFound, High
	case signs(http.StatusConflict) || words.Has("no") && words.Has("available", "left"):
		return http.StatusConflict, Medium
	case dependency && english.List("sign.failing").In(words):
		return http.StatusInternalServerError, Medium
	}
	return http.StatusUnprocessableEntity, Low
}

// statedStatuses gives the statuses that a text says the system answers with, in ascending order.
func statedStatuses(words english.Words) []int {
	var statuses []int
	for _, sentence := range words.Sentences() {
		var scan statusScan
		for i := range sentence {
			scan.step(sentence, i)
		}
		statuses = append(statuses, scan.found...)
	}
	slices.Sort(statuses)
	return slices.Compact(statuses)
}

// statusScan follows a sentence, to know whose answer a number is.
type statusScan struct {
	found []int
	// forbidden holds after "must not", and foreign in a condition, where the answer is another system's.
	forbidden, foreign bool
}

func (s *statusScan) step(words english.Words, i int) {
	word := words.At(i)
	switch {
	case english.Modal.Has(word) && !english.Negation.Has(word):
		s.forbidden, s.foreign = english.Negation.Has(words.At(i+1)), false
	case words.Is(i, "never", "cannot", "mustn't", "rather", "avoid") ||
		word == "instead" && words.Is(i+1, "of") || word == "not" && words.Is(i-1, ",", "(", "and", "but"):
		s.forbidden = s.forbidden || !s.foreign
	case words.Is(i, "when", "whenever", "if", "unless", "after", "retry", "retries", "receives", "receiving", "handle", "handles", "treat"):
		s.foreign = true
	case word == "but" || words.Is(i, "return", "respond", "answer") && words.Is(i-1, "and", ",", "then"):
		s.forbidden, s.foreign = false, false
	case word == "," && (len(s.found) > 0 || !isNumber(words.At(i+1))), word == "returning":
		s.foreign = false
	case isNumber(word):
		status, _ := strconv.Atoi(word)
		// In "404 if it is absent and 409 if it is paid", the second number ends the first condition.
		resumes := len(s.found) > 0 && words.Is(i-1, "and", "or", "(") && !isNumber(words.At(i-2))
		if !s.forbidden && (!s.foreign || resumes || bracketed(words, i)) && s.isStatus(words, i, status) {
			s.found = append(s.found, status)
		}
	}
}

func isNumber(word string) bool { return len(word) == 3 && strings.Trim(word, "0123456789") == "" }

func bracketed(words english.Words, i int) bool {
	return words.Is(i-1, "(") || words.Is(i-1, "http") && words.Is(i-2, "(")
}

func (s *statusScan) isStatus(words english.Words, i, status int) bool {
	reason, _, _ := strings.Cut(strings.ToLower(http.StatusText(status)), " ")
	next, before := words.At(i+1), i-1
	for words.Is(before, "a", "an", ":", "of") {
		before--
	}
	switch {
	case reason == "" || words.Is(i+2, "from") && english.List("after-status").Has(next) || next == "from":
		return false
	case next == reason || words.Is(before, "http"):
		return true
	case english.List("after-status").Has(next) && !english.EndsInS(next):
		return true
	case english.IsContent(next) && !english.List("after-status").Has(next) &&
		!strings.Contains(next, "_") && !words.Is(i+2, "error"), next == "%":
		return false // A quantity: "500 ms", "400 items".
	}
	listed := len(s.found) > 0 && words.Is(before, ",", "and", "or", "/")
	return listed || english.List("before-status").Has(words.At(before)) || words.Is(before, "→", ">") && words.Is(before-1, "-") ||
		words.Is(before, "(") && next == ")" && (len(s.found) > 0 || english.List("sign.refusal").In(words[max(i-2*reach, 0):i]))
}

// StatesAccepted reports whether a text says that the system answers 202.
func StatesAccepted(text string) bool {
	return slices.Contains(statedStatuses(english.Split(text)), http.StatusAccepted)
}
