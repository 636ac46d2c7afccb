package inputs

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/outputs"
	"github.com/specreferee/referee/internal/engine/generate"
	"github.com/specreferee/referee/internal/spec/pins"
)

// Generate holds the arguments of a generation. Without a source, it is from the description.
type Generate struct {
	Source, Description, Out, SchemaDraft string
	Assist                                bool
	// SpecOnly leaves the feature's other files and the code unread. Check and Force are the flags of those names.
	SpecOnly, Check, Force bool
}

// Generation is a request, with what is needed to save its result.
type Generation struct {
	Request *pb.GenerateContractsRequest
	outputs.Generation
}

var schemaDrafts = map[string]pb.SchemaDraft{"2020-12": pb.SchemaDraft_SCHEMA_DRAFT_2020_12, "07": pb.SchemaDraft_SCHEMA_DRAFT_07}

// Generate reads a source, its companions and what earlier runs wrote. The caller may refuse the output folder before it is read.
func (g Gatherer) Generate(ctx context.Context, args Generate, checkFolder func(path string) error) (*Generation, error) {
	request, err := args.request()
	if err != nil {
		return nil, err
	}
	// The source's kind decides the folder, whose files go with the request.
	src, err := generate.Identify(ctx, request)
	if err != nil {
		return nil, err
	}
	out, err := args.folder(src.GetKind())
	if err != nil {
		return nil, err
	}
	beside := filepath.Dir(args.Source)
	if args.Source == "" {
		beside = out // A description is saved there.
	}
	in, modelPath := &Generation{Request: request}, companion(beside, generate.DataModelName)
	in.Folder, in.PinsPath = outputs.Folder{Path: out, Source: args.Source}, companion(beside, pins.FileName)
	if err := g.confine(out, in.PinsPath, modelPath); err != nil {
		return nil, err
	}
	if err := checkFolder(out); err != nil {
		return nil, err
	}
	if src.GetKind() != pb.SourceKind_SOURCE_KIND_USE_CASE {
		if err := in.addCompanions(modelPath); err != nil {
			return nil, err
		}
	}
	if src.GetKind() != pb.SourceKind_SOURCE_KIND_USE_CASE && args.Source != "" {
		if err := g.addFeature(ctx, in, args); err != nil {
			return nil, err
		}
	}
	in.Earlier = in.Folder.EarlierFiles(src)
	request.Files = append(request.Files, in.Earlier...)
	return in, nil
}

func (args Generate) request() (*pb.GenerateContractsRequest, error) {
	draft, known := schemaDrafts[cmp.Or(args.SchemaDraft, "2020-12")]
	request := &pb.GenerateContractsRequest{SchemaDraft: draft, Assist: args.Assist}
	switch {
	case !known:
		return nil, refusal.NotOneOf("schema-draft", args.SchemaDraft, "2020-12", "07")
	case args.Source == "":
		request.Input = &pb.GenerateContractsRequest_Description{Description: ValidText(args.Description)}
		return request, nil
	}
	source, err := workspace.ReadText(args.Source)
	request.Input = &pb.GenerateContractsRequest_Source{Source: source}
	return request, err
}

func (args Generate) folder(kind pb.SourceKind) (string, error) {
	switch project := os.Getenv("JERRY_PROJECT"); {
	case args.Out != "":
		return args.Out, nil
	case kind != pb.SourceKind_SOURCE_KIND_USE_CASE:
		return filepath.Join(filepath.Dir(args.Source), outputs.DefaultFolder), nil
	case project == "":
		return filepath.Join("work", "contracts"), nil
	case !filepath.IsLocal(project):
		return "", refusal.Invalid("JERRY_PROJECT must name a folder under projects/, and %q does not", project)
	default:
		return filepath.Join("projects", project, "contracts"), nil
	}
}

// addCompanions adds the files beside a feature spec.
func (in *Generation) addCompanions(modelPath string) (err error) {
	if in.PinsRead, err = workspace.ReadOptional(in.PinsPath); err != nil {
		return err
	}
	in.Request.Pins = in.PinsRead
	model, err := workspace.ReadOptional(modelPath)
	if model != nil {
		in.Request.Files = append(in.Request.Files, model)
	}
	return err
}
