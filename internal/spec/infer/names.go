package infer

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// ErrorSchema is the name of the schema that every error response has.
const ErrorSchema = "ErrorResponse"

const maxNameLength = 80

// Namer hands out names that differ in more than letter case.
type Namer struct {
	// Separator stands between a name and the number that sets it apart.
	Separator string
	uses      map[string]int
}

// Has reports whether a name was handed out.
func (n *Namer) Has(name string) bool { return n.uses[strings.ToLower(name)] > 0 }

// Take gives the name, with a number after it if it was handed out before.
func (n *Namer) Take(name string) string {
	if n.uses == nil {
		n.uses = map[string]int{}
	}
	free, key := name, strings.ToLower(name)
	for n.Has(free) {
		n.uses[key]++
		free = name + n.Separator + strconv.Itoa(n.uses[key])
	}
	n.uses[strings.ToLower(free)] = 1
	return free
}

// SchemaName gives an entity's key under components.schemas, which is also a safe file name.
func SchemaName(entity string) string {
	outside, aside, _ := strings.Cut(strings.ReplaceAll(entity, "（", "("), "(")
	for _, text := range []string{outside, aside} {
		var name strings.Builder
		for word := range strings.FieldsFuncSeq(norm.NFD.String(text), separatesWords) {
			name.WriteString(english.Capitalize(strings.Map(keepASCII, word)))
		}
		if name.Len() > 0 {
			return name.String()[:min(name.Len(), maxNameLength)]
		}
	}
	digest := sha256.Sum256([]byte(entity))
	return "Entity" + strings.ToUpper(hex.EncodeToString(digest[:3]))
}

func separatesWords(r rune) bool { return r < 0x80 && keepASCII(r) < 0 }

func keepASCII(r rune) rune {
	if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
		return r
	}
	return -1
}

// SchemaNames gives each entity a name of its own, even on a file system that ignores case.
func SchemaNames(src *pb.Source) map[*pb.Entity]string {
	var namer Namer
	namer.Take(ErrorSchema)
	names := make(map[*pb.Entity]string, len(src.GetEntities()))
	for _, entity := range src.GetEntities() {
		names[entity] = namer.Take(SchemaName(entity.GetName()))
	}
	return names
}
