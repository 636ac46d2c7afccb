package testenv

import (
	"os"
	"testing"
)

const cacheVariable = "REFEREE_CACHE"

// No test gets results from another, or from the user's cache, unless the variable names a folder.
func init() {
	if os.Getenv(cacheVariable) == "" {
		_ = os.Setenv(cacheVariable, "off") // It fails only for a malformed name.
	}
}

// Cache gives a test an empty cache of its own, and names the folder.
func Cache(tb testing.TB) string {
	tb.Helper()
	folder := tb.TempDir()
	tb.Setenv(cacheVariable, folder)
	return folder
}
