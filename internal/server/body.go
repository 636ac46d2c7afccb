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
	"net"
	"net/http"
	"os"

	"github.com/specreferee/referee/internal/refusal"
	"github.com/specreferee/referee/internal/yamltree"
)

var (
	errTooLarge = refusal.At(refusal.LimitExceeded, nil, "the request is larger than the limit of %d MiB", MaxRequestBytes>>20)
	errTooDeep  = refusal.At(refusal.LimitExceeded, nil, "the request's nesting is deeper than the limit of %d levels", yamltree.MaxDepth)
)

// bufferBody holds a REST body to the limits before the gateway sees it. The gateway's
// decoder doubles its buffer, and would take three times the limit to find that a body passes it.
func bufferBody(r *http.Request) error {
	const inMemory = 8 << 20
	blocks, err := readBlocks(io.LimitReader(r.Body, max(r.ContentLength+1, inMemory)))
	if err == nil && r.ContentLength < 0 && sizeOf(blocks) == inMemory {
		var rest net.Buffers
		rest, err = spool(r.Body)
		blocks = append(blocks, rest...)
	}
	if _, isPastLimit := errors.AsType[*http.MaxBytesError](err); isPastLimit {
		return errTooLarge
	}
	if _, isOurs := errors.AsType[*fs.PathError](err); isOurs {
		return err
	}
	if err != nil {
		return refusal.At(refusal.RequestInvalid, nil, "the body cannot be read: %v", err)
	}
	r.Body = io.NopCloser(&blocks)
	return CheckNesting(blocks...)
}

// spool takes a body of unknown length into memory only when it has ended, so one that passes the
// limit costs none. Meanwhile it lies in a file, under a key that is never kept, since it may hold credentials.
func spool(body io.Reader) (net.Buffers, error) {
	file, err := os.CreateTemp("", "referee-body-")
	if err != nil {
		return nil, err
	}
	if os.Remove(file.Name()) != nil { // Windows removes no open file.
		defer os.Remove(file.Name())
	}
	defer file.Close()
	key, start := make([]byte, aes.BlockSize), make([]byte, aes.BlockSize)
	_, _ = rand.Read(key)          // It never fails,
	block, _ := aes.NewCipher(key) // and nor does this, with a key of this length.
	size, err := io.Copy(cipher.StreamWriter{S: cipher.NewCTR(block, start), W: file}, body)
	if err != nil {
		return nil, err
	}
	return readBlocks(cipher.StreamReader{S: cipher.NewCTR(block, start), R: io.NewSectionReader(file, 0, size)})
}

func sizeOf(blocks net.Buffers) (size int) {
	for _, block := range blocks {
		size += len(block)
	}
	return size
}

func readBlocks(body io.Reader) (blocks net.Buffers, err error) {
	const smallest, largest = 512, 1 << 20
	for size := smallest; err == nil; size = min(2*size, largest) {
		block, filled := make([]byte, size), 0
		for n := 0; filled < size && err == nil; filled += n {
			n, err = body.Read(block[filled:])
		}
		blocks = append(blocks, block[:filled])
	}
	if errors.Is(err, io.EOF) {
		return blocks, nil
	}
	return nil, err
}

// CheckNesting refuses JSON, which may come in pieces, that is nested past the limit. It judges nothing else.
func CheckNesting(pieces ...[]byte) error {
	depth, inString, isEscaped := 0, false, false
	for _, piece := range pieces {
		for _, b := range piece {
			switch {
			case isEscaped:
				isEscaped = false
			case inString:
				inString, isEscaped = b != '"', b == '\\'
			case b == '"':
				inString = true
			case b == '}' || b == ']':
				depth--
			case b == '{' || b == '[':
				if depth++; depth > yamltree.MaxDepth {
					return errTooDeep
				}
			}
		}
	}
	return nil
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
