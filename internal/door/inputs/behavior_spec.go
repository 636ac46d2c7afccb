package inputs

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/outputs"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/scenarios"
	"github.com/specreferee/referee/internal/engine/generate/delta"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/statements"
)

// HasSpec reports whether the arguments name a source or a feature file.
func (args *Behavior) HasSpec() bool { return args.Source != "" || len(args.Features) > 0 }

// SortOut takes a spec or a feature file for what it is, where it was given as the contract.
func (args *Behavior) SortOut(ctx context.Context) error {
	for _, name := range []*string{&args.Contract, &args.Source} {
		switch {
		case strings.HasSuffix(*name, scenarios.StepsSuffix):
			return refusal.Invalid("%s: holds the steps of a spec; name the spec, and they are found beside it", *name)
		case statements.IsFeature(*name):
			args.Features, *name = append(args.Features, *name), ""
		}
	}
	if args.Contract != "" && args.Source == "" && isSpec(ctx, args.Contract) {
		args.Source, args.Contract = args.Contract, ""
	}
	return nil
}

// isSpec is false for a file that cannot be read, which whoever reads it next says.
func isSpec(ctx context.Context, name string) bool {
	if !workspace.IsFile(name) {
		return false
	}
	document, err := workspace.Read(name)
	if err != nil || behaviordoc.IsMeantAsContract(ctx, document) {
		return false
	}
	_, err = spec.Read(ctx, document)
	return err == nil
}

// addSpec adds the source with the features and the steps beside it, and finds its OpenAPI document if nothing else is to be judged.
func (in *BehaviorCall) addSpec(ctx context.Context, args *Behavior) (err error) {
	if !args.HasSpec() {
		return nil
	}
	if args.Source == "" {
		args.Source = in.sourceOf(args.Features[0])
	}
	if args.Source != "" {
		if in.Source, err = in.read(args.Source); err != nil {
			return err
		}
	}
	if in.GetBasis() == nil && args.Contract+args.OpenAPI+args.Request == "" {
		if args.OpenAPI, err = in.findDocument(ctx, args); err != nil {
			return err
		}
	}
	for _, name := range slices.Concat(args.Features, in.featuresBeside(args)) {
		if slices.ContainsFunc(in.Features, func(added *pb.Document) bool { return workspace.SameFile(added.GetPath(), name) }) {
			continue
		}
		feature, err := in.read(name)
		if err != nil {
			return err
		}
		in.Features = append(in.Features, feature)
	}
	in.StepsPath = scenarios.StepsPath(cmp.Or(append([]string{args.Source}, args.Features...)...))
	if in.Read = append(in.Read, in.StepsPath); workspace.IsFile(in.StepsPath) {
		in.Steps, err = in.read(in.StepsPath)
	}
	return cmp.Or(err, in.gatherer.confine(in.StepsPath))
}

func (in *BehaviorCall) read(name string) (*pb.Document, error) {
	if err := in.gatherer.confine(name); err != nil {
		return nil, err
	}
	in.Read = append(in.Read, name)
	return workspace.Read(name)
}

// peek gives the text of a file that may not be there, or may not be read.
func (in *BehaviorCall) peek(name string) string {
	if in.gatherer.confine(name) != nil {
		return ""
	}
	document, _ := workspace.ReadOptional(name)
	text, _ := workspace.Text(document)
	return text
}

// generated is what `referee generate` recorded in an output folder.
type generated struct {
	Source string
	Files  delta.Digests
}

func (in *BehaviorCall) generatedIn(folder string) (record generated) {
	summary := openapi.MappingPath(filepath.Join(folder, "openapi.yaml"), pb.SourceKind_SOURCE_KIND_FEATURE_SPEC)
	openapi.ReadRecord(in.peek(summary), &record)
	return record
}

// sourceOf finds the spec that a feature file was generated from, so that both have the same steps.
func (in *BehaviorCall) sourceOf(feature string) string {
	folder := filepath.Join(filepath.Dir(feature), "..")
	source := filepath.Join(folder, "..", filepath.Base(in.generatedIn(folder).Source))
	if in.generatedIn(folder).Files["features/"+filepath.Base(feature)] == "" || in.peek(source) == "" {
		return ""
	}
	return source
}

func filesIn(folder string, takes func(name string) bool) (names []string) {
	entries, _ := os.ReadDir(folder) // A folder that is not there has none.
	for _, entry := range entries {
		if takes(entry.Name()) {
			names = append(names, filepath.Join(folder, entry.Name()))
		}
	}
	return names
}

// featuresBeside leaves out a generated file that nobody has edited: it repeats the spec, or else an older wording of it.
func (in *BehaviorCall) featuresBeside(args *Behavior) (names []string) {
	if args.Source == "" {
		return nil
	}
	own, base := filepath.Dir(args.Source), filepath.Base(args.Source)
	hasOwnFolder := strings.EqualFold(base, "spec.md") || strings.EqualFold(base, "requirements.md")
	for i, folder := range []string{filepath.Join(own, outputs.DefaultFolder), filepath.Dir(args.OpenAPI)} {
		if record := in.generatedIn(folder); record.Source == base || record.Source == "" && hasOwnFolder && i == 0 {
			names = append(names, filesIn(filepath.Join(folder, "features"), func(name string) bool {
				return statements.IsFeature(name) && record.Files["features/"+name] != delta.Digest(in.peek(filepath.Join(folder, "features", name)))
			})...)
		}
	}
	return append(names, filesIn(own, func(name string) bool {
		return statements.IsFeature(name) && (hasOwnFolder || scenarios.StepsPath(name) == scenarios.StepsPath(base))
	})...)
}

var openAPIKey = lazy.Regexp(`(?m)^["']?(?:openapi|swagger)["']?\s*:|[{,]\s*"(?:openapi|swagger)"\s*:\s*"\d`)

// findDocument looks where generation and Spec Kit put a spec's OpenAPI document.
func (in *BehaviorCall) findDocument(ctx context.Context, args *Behavior) (string, error) {
	named := cmp.Or(append([]string{args.Source}, args.Features...)...)
	folders, useCase := []string{filepath.Join(filepath.Dir(named), outputs.DefaultFolder), filepath.Dir(named)}, ""
	if args.Source == "" {
		folders = append(folders, filepath.Join(filepath.Dir(named), ".."))
	} else if source, err := spec.Identify(ctx, in.GetSource()); err != nil {
		return "", err
	} else if useCase = source.GetId(); useCase != "" {
		shared, _ := Generate{}.folder(source.GetKind())
		folders = append(folders, shared)
	}
	for _, folder := range folders {
		found := filesIn(folder, func(name string) bool {
			if !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))) {
				return false
			}
			text := in.peek(filepath.Join(folder, name))
			return openAPIKey().MatchString(text) && strings.Contains(text, useCase) // Use cases share a folder.
		})
		// One document may be there as YAML and as JSON.
		if len(lists.Set(lists.Map(found, openapi.Name))) > 1 {
			return "", refusal.Invalid("%s: has several OpenAPI documents (%s); choose one with --openapi", named, strings.Join(found, ", "))
		} else if len(found) > 0 {
			return found[len(found)-1], nil
		}
	}
	return "", refusal.Invalid("%s: is read as a spec, and no OpenAPI document is in %s; give one with --openapi FILE, or make one with "+
		"`referee generate`. A behavior contract has a \"## Target\" section", named, strings.Join(folders, " or "))
}

// repeatSpec takes over an earlier run's spec. Leave to write freely holds only for the same target.
func (in *BehaviorCall) repeatSpec(args *Behavior, earlier *pb.BehaviorDetails) {
	if !args.HasSpec() {
		args.Source, args.Features = earlier.GetSpec().GetSourcePath(), earlier.GetSpec().GetFeaturePaths()
	}
	isSame := args.URL == earlier.GetTarget().GetUrl() || args.URL+args.Contract == ""
	in.Disposable = in.GetDisposable() || earlier.GetDisposable() && isSame
}
