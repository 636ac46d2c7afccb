package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestTokensFileAsPeopleSaveIt(t *testing.T) {
	const secret = "0123456789abcdef"
	const line = "ci read " + secret
	for form, text := range map[string]string{
		"BOM and CRLF":        "\ufeff" + line + "\r\n",
		"UTF-16":              "\xff\xfe" + strings.Join(strings.Split(line, ""), "\x00") + "\x00",
		"CR after a comment":  "# tokens\r" + line,
		"non-breaking spaces": strings.ReplaceAll(line, " ", "\u00a0"),
	} {
		tokens, err := scopedTokens(filepath.Join(testenv.NewTree(t, "jetons é", text).Dir, "jetons é"), "main")
		if err != nil || len(tokens) != 1 || tokens[0].Name != "ci" || tokens[0].Secret != secret {
			t.Errorf("%s: %v, %v", form, tokens, err)
		}
	}
}
