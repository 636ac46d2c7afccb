package reviews

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/service/userstate"
)

const (
	// formatVersion changes only with a migration from the earlier ones.
	formatVersion = 1
	folderName    = "reviews"
)

// Files keeps each code base's reviews in a file in the user's state folder.
type Files struct{}

type reviewsFile struct {
	Version int             `json:"version"`
	Folder  string          `json:"folder"`
	Reviews json.RawMessage `json:"reviews"`
}

// Path implements Store.
func (Files) Path() string {
	folder, _ := userstate.Folder(folderName) // Without one there is nothing to read, and Update says why.
	return folder
}

func (f Files) fileOf(codeBase string) string {
	return filepath.Join(f.Path(), fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(codeBase))))
}

// Read implements Store. A file is replaced whole, so it needs no lock.
func (f Files) Read(_ context.Context, codeBase string) (*pb.Reviews, error) {
	kept, path := &pb.Reviews{}, f.fileOf(codeBase)
	if f.Path() == "" {
		return kept, nil
	}
	saved, err := workspace.Read(path)
	if workspace.IsMissing(err) {
		return kept, nil
	}
	if err != nil {
		return nil, err
	}
	var file reviewsFile
	if json.Unmarshal(saved.GetData(), &file) != nil || file.Version != formatVersion || protojson.Unmarshal(file.Reviews, kept) != nil {
		return nil, refusal.In(refusal.RequestInvalid, path, "is damaged or from a newer release; delete it to forget the folder's acceptances")
	}
	return kept, nil
}

// Update implements Store.
func (f Files) Update(ctx context.Context, codeBase string, change func(*pb.Reviews) error) error {
	_, unlock, err := userstate.Lock(ctx, folderName)
	if err != nil {
		return err
	}
	defer unlock()
	kept, err := f.Read(ctx, codeBase)
	if err != nil {
		return err
	}
	if err := change(kept); err != nil {
		return err
	}
	if proto.Size(kept) == 0 {
		return os.RemoveAll(f.fileOf(codeBase))
	}
	encoded, err := protojson.Marshal(kept)
	if err != nil {
		return err
	}
	content, _ := json.MarshalIndent(reviewsFile{formatVersion, codeBase, encoded}, "", "  ") // It is JSON already.
	return workspace.Write(f.fileOf(codeBase), string(content)+"\n")
}
