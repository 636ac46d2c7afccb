package config

import (
	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
)

const (
	// FileName is the file's name in the top folder of a code base.
	FileName  = ".referee.yaml"
	otherName = ".referee.yml"
)

// Find reads the file under either of its names. It gives nil if there is none.
func Find(read func(name string) (*pb.Document, error)) (found *pb.Document, _ error) {
	for _, name := range []string{FileName, otherName} {
		switch document, err := read(name); {
		case workspace.IsMissing(err):
		case err != nil:
			return nil, err
		case found != nil:
			return nil, refusal.In(refusal.RequestInvalid, name, "there is also a %s; keep one of them", FileName)
		default:
			found = document
		}
	}
	return found, nil
}

// IsFile reports whether a path of the code base is that of the settings.
func IsFile(path string) bool { return path == FileName || path == otherName }
