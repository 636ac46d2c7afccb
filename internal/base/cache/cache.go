// Package cache keeps results between runs, in the user's cache folder. It only ever saves time, so it reports no error:
// what cannot be read is a miss, and what cannot be written is dropped.
package cache

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Store is safe for concurrent use, also by several processes.
type Store struct {
	// Folder is absolute, with no link in it.
	Folder string
	// secret is the folder's own, mixed with the build of Referee, so that no other build finds an entry.
	secret []byte
	limit  int64
}

// Digest makes a key of all that a result depends on. The parts must hold no pointer.
func Digest(parts ...any) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%#v\n", part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func (s *Store) derive(purpose, key string) []byte {
	mac := hmac.New(sha256.New, s.secret)
	mac.Write([]byte(purpose + " " + key))
	return mac.Sum(nil)
}

func (s *Store) fileOf(key string) string {
	return filepath.Join(s.Folder, hex.EncodeToString(s.derive("name", key)))
}

// sealOf gives each entry a cipher of its own. One that is damaged, or is copied from another key or folder, does not open.
func (s *Store) sealOf(key string) cipher.AEAD {
	block, _ := aes.NewCipher(s.derive("seal", key)) // Both fail only for a key of the wrong length.
	seal, _ := cipher.NewGCMWithRandomNonce(block)
	return seal
}

// Number is the same for a key in each run, and cannot be foretold without the folder.
func (s *Store) Number(key string) uint32 { return binary.BigEndian.Uint32(s.derive("number", key)) }

// timeBytes is the length of the time of saving, with which an entry starts. The file's own time is that of its last use.
const timeBytes = 8

// Load gives a value that was saved within maxAge.
func (s *Store) Load(key string, maxAge time.Duration) (value []byte, found bool) {
	file := s.fileOf(key)
	entry, err := s.sealOf(key).Open(nil, nil, readPlain(file, s.limit), nil)
	if err != nil || len(entry) < timeBytes {
		return nil, false
	}
	now := time.Now()
	if age := now.Sub(time.Unix(0, int64(binary.BigEndian.Uint64(entry)))); age < 0 || age > maxAge {
		return nil, false
	}
	_ = os.Chtimes(file, now, now)
	return entry[timeBytes:], true
}

// Save keeps values by their keys, and then makes room.
func (s *Store) Save(values map[string][]byte) {
	for key, value := range values {
		entry := append(binary.BigEndian.AppendUint64(nil, uint64(time.Now().UnixNano())), value...)
		_ = replace(s.fileOf(key), s.sealOf(key).Seal(nil, nil, entry, nil))
	}
	s.evict()
}
