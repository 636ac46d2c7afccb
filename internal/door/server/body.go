package server

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/yamltree"
)

var (
	errTooLarge = refusal.At(refusal.LimitExceeded, nil, "the request is larger than the limit of %d MiB", MaxRequestBytes>>20)
	errTooDeep  = refusal.At(refusal.LimitExceeded, nil, "the request's nesting is deeper than the limit of %d levels", yamltree.MaxDepth)
)

// bufferBody holds a REST body to the limits before the gateway sees it. The gateway's
// decoder doubles its buffer, and would take three times the limit to find that a body passes it.
func bufferBody(r *http.Request) error {
	const inMemory = 8 << 20
	body, err := io.ReadAll(io.LimitReader(r.Body, inMemory))
	switch {
	case err != nil || len(body) < inMemory:
	case r.ContentLength < 0:
		body, err = spool(body, r.Body)
	default:
		body, err = readRest(body, r.Body, r.ContentLength-inMemory)
	}
	if _, isPastLimit := errors.AsType[*http.MaxBytesError](err); isPastLimit {
		return errTooLarge
	}
	if _, isOurs := errors.AsType[*fs.PathError](err); isOurs {
		return err
	}
	if err != nil {
		return refusal.Invalid("the body cannot be read: %v", err)
	}
	r.Body = io.NopCloser(bytes.NewBuffer(body))
	return CheckNesting(body)
}

// spool takes a body of unknown length into memory only when it has ended, so one that passes the
// limit costs none. Meanwhile it lies in a file, under a key that is never kept, since it may hold credentials.
func spool(start []byte, rest io.Reader) ([]byte, error) {
	file, err := os.CreateTemp("", "referee-body-")
	if err != nil {
		return nil, err
	}
	if os.Remove(file.Name()) != nil { // Windows removes no open file.
		defer os.Remove(file.Name())
	}
	defer file.Close()
	key, counter := make([]byte, aes.BlockSize), make([]byte, aes.BlockSize)
	_, _ = rand.Read(key)          // It never fails,
	block, _ := aes.NewCipher(key) // and nor does this, with a key of this length.
	size, err := io.Copy(cipher.StreamWriter{S: cipher.NewCTR(block, counter), W: file}, rest)
	if err != nil {
		return nil, err
	}
	return readRest(start, cipher.StreamReader{S: cipher.NewCTR(block, counter), R: io.NewSectionReader(file, 0, size)}, size)
}

func readRest(start []byte, rest io.Reader, size int64) ([]byte, error) {
	body := make([]byte, int64(len(start))+size)
	_, err := io.ReadFull(rest, body[copy(body, start):])
	return body, err
}

// CheckNesting refuses JSON that is nested past the limit. It judges nothing else.
func CheckNesting(body []byte) error {
	for at, depth := 0, 0; at < len(body); at++ {
		switch body[at] {
		case '"':
			at = stringEnd(body, at) - 1
		case '}', ']':
			depth--
		case '{', '[':
			if depth++; depth > yamltree.MaxDepth {
				return errTooDeep
			}
		}
	}
	return nil
}

// stringEnd gives the offset after the JSON string that opens at start.
func stringEnd(body []byte, start int) int {
	for at := start + 1; at < len(body); at++ {
		switch body[at] {
		case '\\':
			at++
		case '"':
			return at + 1
		}
	}
	return len(body)
}

// announcesTooMuch looks at the length before a gRPC call's first message, and leaves it to be read.
// gRPC's own refusal has no reason, and the code of a busy server, which invites another try.
func announcesTooMuch(r *http.Request) bool {
	var prefix [5]byte
	n, _ := io.ReadFull(r.Body, prefix[:]) // gRPC meets the same error.
	r.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(prefix[:n]), r.Body), r.Body}
	return int64(n)+int64(binary.BigEndian.Uint32(prefix[1:])) > MaxRequestBytes
}
