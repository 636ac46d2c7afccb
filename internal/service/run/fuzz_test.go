package run

import (
	"testing"

	"github.com/google/uuid"
)

func FuzzPageToken(f *testing.F) {
	const id = "0199c2f4-0000-7000-8000-000000000001"
	for _, seed := range []string{"", "!", id, pageToken(id), pageToken("{" + id + "}")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// The database compares ids as text, so any other spelling would give a wrong page.
		if last, isToken := readPageToken(text); isToken && (pageToken(last) != text || text != "" && uuid.MustParse(last).String() != last) {
			t.Errorf("it is read as %q", last)
		}
		id := uuid.NewSHA1(uuid.Nil, []byte(text)).String()
		if last, isToken := readPageToken(pageToken(id)); !isToken || last != id {
			t.Errorf("%s comes back as %q", id, last)
		}
	})
}
