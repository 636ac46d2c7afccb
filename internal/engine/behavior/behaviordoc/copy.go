package behaviordoc

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
)

// AssistedCopy puts the drafts of a report's copy, which is masked, into the user's own text.
// It keeps that text's line ends and byte order mark.
func AssistedCopy(ctx context.Context, original, assisted *pb.Document) (string, error) {
	parsed, err := Parse(ctx, original)
	if err != nil {
		return "", err
	}
	drafts, err := parsed.DraftsIn(ctx, assisted)
	if err != nil {
		return "", err
	}
	text, err := WithDrafts(ctx, original, drafts)
	if err != nil {
		return "", err
	}
	text = sealed(text)
	raw := append([]byte(original.GetText()), original.GetData()...)
	if bytes.Contains(raw, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(raw, []byte("\ufeff")) {
		text = "\ufeff" + text
	}
	return text, nil
}

// IsUneditedCopy reports whether a text is as AssistedCopy gave it, and so holds nobody's work.
func IsUneditedCopy(text string) bool { return sealPattern().MatchString(text) && sealed(text) == text }

var sealPattern = lazy.Regexp(`(?m) \[copy [0-9a-f]{8}\]$`)

// sealed puts a digest of a copy after its first mark.
func sealed(text string) string {
	text = sealPattern().ReplaceAllString(text, "")
	sum := sha256.Sum256([]byte(text))
	return strings.Replace(text, draftedEnd+"\n", fmt.Sprintf("%s [copy %x]\n", draftedEnd, sum[:4]), 1)
}
