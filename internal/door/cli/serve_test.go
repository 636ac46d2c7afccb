package cli

import (
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestServeLogsJSONWithoutTheDatabasePassword(t *testing.T) {
	for _, database := range []string{"postgres://me:plum%40tree@db/runs", "postgres://db/runs?password=plum%40tree"} {
		var out strings.Builder
		log, err := (&serveFlags{logFormat: "json", database: database}).newLog(&out)
		if err != nil {
			t.Fatal(err)
		}
		log.Warn("down", "cause", errors.New("plum@tree was not accepted by "+database))
		var line struct{ Cause string }
		if err := json.Unmarshal([]byte(out.String()), &line); err != nil ||
			!strings.Contains(line.Cause, "not accepted") || strings.Contains(line.Cause, "plum") {
			t.Errorf("%s: %v", out.String(), err)
		}
	}
}

func TestServeRefusesBadTokensLimitsAndFormats(t *testing.T) {
	t.Setenv(tokenVariable, "letmein")
	tokens := filepath.Join(testenv.NewTree(t, "tokens", "# ours\nci plumtreeorchard0 read\n").Dir, "tokens")
	for flag, want := range map[string]string{
		"--tokens=" + tokens: "tokens:2: the second word", "--tokens=" + tokens + ".absent": "--tokens: ",
		"--max-calls=0": "from 1", "--max-watchers=-1": "from 1", "--log-format=xml": "one of text, json",
	} {
		var out strings.Builder
		code := Run(t.Context(), []string{"serve", "--listen=127.0.0.1:0", "--database", tokens + ".db", flag}, io.Discard, &out)
		if code != 2 || !strings.Contains(out.String(), want) || strings.Contains(out.String(), "plum") {
			t.Errorf("%s: exit %d, %s", flag, code, out.String())
		}
	}
}
