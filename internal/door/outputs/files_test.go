package outputs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/check"
)

func TestOnlyAnUneditedDraftIsReplaced(t *testing.T) {
	draft, path := check.Seal("draft", "# Contract\n\n1. It answers.\n"), filepath.Join(t.TempDir(), "contract.md")
	for text, isFree := range map[string]bool{
		"": true, draft: true, strings.ReplaceAll(draft, "\n", "\r\n"): true,
		strings.Replace(draft, "answers", "sings", 1): false, draft + "2. Mine.\n": false, "# Mine\n": false,
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := CheckDraft(path, false); (err == nil) != isFree || CheckDraft(path, true) != nil {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
