package cli

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

const sealStart = "\n<!-- Referee replaces this draft only while it is unedited: "

// sealDraft ends a saved contract with a digest of it.
func sealDraft(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s%s%x -->\n", text, sealStart, sum[:6])
}

func isUneditedDraft(text string) bool {
	end := strings.LastIndex(text, sealStart)
	return end >= 0 && sealDraft(text[:end]) == text
}

// checkDraft refuses to save a drafted contract over a person's work.
func (f *commonFlags) checkDraft(path string) error {
	if f.force || holdsOnly(path, isUneditedDraft) {
		return nil
	}
	return refuse("Referee did not write %s, or it has been edited since; choose another --save-contract, or replace it with --force", path)
}
