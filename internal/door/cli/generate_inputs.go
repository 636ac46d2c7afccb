package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/generate"
	"github.com/specreferee/referee/internal/spec/pins"
)

// defaultFolder is where the files of a feature spec go, beside it.
const defaultFolder = "contracts"

// generateInputs is a request, with what is needed to save its result.
type generateInputs struct {
	request *pb.GenerateContractsRequest
	folder  outputFolder
	// earlier holds what earlier runs of the source wrote.
	earlier  []*pb.Document
	pinsPath string
	// pinsRead is what that file held before the run.
	pinsRead *pb.Document
}

// gather reads a source, or takes the description if there is none. It reads no other file until allow has seen the folder.
func (f *generateFlags) gather(ctx context.Context, source string, allow func(outputFolder) error) (*generateInputs, error) {
	request, err := f.request(source)
	if err != nil {
		return nil, err
	}
	// The source's kind decides the folder, whose files go with the request.
	src, err := generate.Identify(ctx, request)
	if err != nil {
		return nil, err
	}
	in := &generateInputs{request: request, folder: outputFolder{source: source}}
	if in.folder.path, err = f.folder(src.GetKind(), source); err != nil {
		return nil, err
	}
	if err := allow(in.folder); err != nil {
		return nil, err
	}
	if in.pinsPath = in.folder.companion(pins.FileName); src.GetKind() != pb.SourceKind_SOURCE_KIND_USE_CASE {
		if err := in.addCompanions(); err != nil {
			return nil, err
		}
	}
	in.earlier = in.folder.earlierFiles(src)
	request.Files = append(request.Files, in.earlier...)
	return in, nil
}

func (f *generateFlags) request(path string) (*pb.GenerateContractsRequest, error) {
	draft, known := schemaDrafts[f.schemaDraft]
	request := &pb.GenerateContractsRequest{SchemaDraft: draft, Assist: f.assist}
	switch {
	case !known:
		return nil, notOneOf("schema-draft", f.schemaDraft, "2020-12", "07")
	case f.assist && f.check:
		return nil, refuse("--assist saves pins and --check writes nothing; use one of them")
	case path == "":
		request.Input = &pb.GenerateContractsRequest_Description{Description: validText(f.describe)}
		return request, nil
	}
	source, err := workspace.ReadText(path)
	request.Input = &pb.GenerateContractsRequest_Source{Source: source}
	return request, err
}

func (f *generateFlags) folder(kind pb.SourceKind, sourcePath string) (string, error) {
	switch project := os.Getenv("JERRY_PROJECT"); {
	case f.out != "":
		return f.out, nil
	case kind != pb.SourceKind_SOURCE_KIND_USE_CASE:
		return filepath.Join(filepath.Dir(sourcePath), defaultFolder), nil
	case project == "":
		return filepath.Join("work", "contracts"), nil
	case !filepath.IsLocal(project):
		return "", refuse("JERRY_PROJECT must name a folder under projects/, and %q does not", project)
	default:
		return filepath.Join("projects", project, "contracts"), nil
	}
}

// addCompanions adds the files beside a feature spec.
func (in *generateInputs) addCompanions() (err error) {
	if in.request.Pins, err = readCompanion(in.pinsPath); err != nil {
		return err
	}
	in.pinsRead = in.request.GetPins()
	model, err := readCompanion(in.folder.companion(generate.DataModelName))
	if model != nil {
		in.request.Files = append(in.request.Files, model)
	}
	return err
}

// companion looks beside the source. A description is saved in the output folder, so that is where its companions lie.
func (o outputFolder) companion(name string) string {
	if o.source == "" {
		return companion(o.path, name)
	}
	return companion(filepath.Dir(o.source), name)
}

// companion gives the path of the file with this name in a folder, in whatever letter case it has there.
func companion(folder, name string) string {
	entries, _ := os.ReadDir(folder)
	found := name
	for _, entry := range entries {
		if entry.Name() == name {
			return filepath.Join(folder, name)
		}
		if strings.EqualFold(entry.Name(), name) {
			found = entry.Name()
		}
	}
	return filepath.Join(folder, found)
}

// readCompanion gives nil for a file that is not there.
func readCompanion(path string) (*pb.Document, error) {
	if !isFile(path) {
		return nil, nil // Whatever hides the folder is reported where it is written to.
	}
	return workspace.Read(path)
}
