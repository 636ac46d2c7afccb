package step

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// MaxFreshLength is the length of the longest fresh value.
const MaxFreshLength = 4096

// freshKind reads the name of a fresh value: random, number or uuid, then
// perhaps a label that tells it from others, then perhaps a length.
func freshKind(name string) (kind string, length int, ok bool) {
	label, written, hasLength := strings.Cut(name, ":")
	kind, _, _ = strings.Cut(label, ".")
	length, ok = map[string]int{"random": 10, "number": 6, "uuid": 0}[kind]
	if !hasLength {
		return kind, length, ok
	}
	length, err := strconv.Atoi(written)
	return kind, length, ok && kind != "uuid" && err == nil && length >= 1 && length <= MaxFreshLength
}

// fresh gives the value of a name in a clause. It depends on nothing else, so a clause that runs alone gets the same.
func fresh(seed int64, clause, name string) any {
	random := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d\x00%s\x00%s", seed, clause, name))))
	pick := func(count int, alphabets ...string) string {
		text := make([]byte, count)
		for i := range text {
			alphabet := alphabets[i%len(alphabets)]
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	const hex = "0123456789abcdef"
	switch kind, length, _ := freshKind(name); kind {
	case "number":
		return json.Number(pick(1, "123456789") + pick(length-1, "0123456789"))
	case "uuid":
		return pick(8, hex) + "-" + pick(4, hex) + "-4" + pick(3, hex) + "-" + pick(1, "89ab") + pick(3, hex) + "-" + pick(12, hex)
	default:
		return pick(length, "bdfghjklmnprstvz", "abcdefghijkmnopqrstuvwxyz")
	}
}
