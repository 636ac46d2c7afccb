package run

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/check"
)

func TestCredentialsAreNeverStored(t *testing.T) {
	const secret, plain = "correct-horse-battery", "nothing-to-hide"
	f := newFleet(t, filepath.Join(t.TempDir(), "runs.db"))
	isStored := func(text string) bool {
		file, err := os.ReadFile(f.address)
		f.must(err)
		journal, err := os.ReadFile(f.address + "-wal")
		f.must(err)
		return bytes.Contains(append(file, journal...), []byte(text))
	}
	front := f.start(Config{Secret: "key"})
	sealed, open := f.submit(front, behavior, secret), f.submit(front, gate, plain)
	f.equal("a gate's request is stored", isStored(plain), true)
	f.equal("the secret is stored", isStored(secret), false)

	f.start(Config{Workers: 1, Secret: "key", Execute: script(func(_ context.Context, pass *check.Pass, request []byte) error {
		if bytes.Contains(request, []byte(secret)) {
			pass.Progress("signed in")
		}
		return nil
	})})
	f.expect(front, sealed, "started progress check COMPLETED")
	f.expect(front, open, "started check COMPLETED")
	f.equal("the secret is stored", isStored(secret), false)
	var requests int
	f.must(front.store.Queue.GetExecutor().QueryRow(f.ctx, "SELECT COUNT(*) FROM referee_requests").Scan(&requests))
	f.equal("requests kept", requests, 0)
}

func testOtherKey(f fleet) {
	front := f.start(Config{Secret: "one"})
	id := f.submit(front, behavior, "")
	f.start(Config{Workers: 1, Secret: "another", Execute: chatty(0)})
	f.expect(front, id, "REFUSED")
	f.equal("names the key", strings.Contains(f.get(front, id).GetFailure().GetMessage(), "REFEREE_RUN_KEY"), true)
}
