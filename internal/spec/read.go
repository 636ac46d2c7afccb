// Package spec reads use cases and feature specs into one model, with positions.
package spec

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/base/yamltree"
	"github.com/specreferee/referee/internal/spec/description"
)

// Read gives the source that a document holds, whose kind it tells from the
// content. The error is a refusal, or the context's.
func Read(ctx context.Context, doc *pb.Document) (*pb.Source, error) {
	p, err := partsOf(doc)
	if err != nil {
		return nil, err
	}
	if p.keys.data {
		return p.readData(ctx)
	}
	src, err := readFeatureSpec(ctx, p.path, p.body, p.keys.title)
	if p.keys.workType && len(src.GetRequirements())+len(src.GetScenarios()) == 0 {
		return p.readData(ctx) // Its refusal names the work type.
	}
	if p.keys.doubtful {
		for _, requirement := range src.GetRequirements() {
			requirement.Confidence = pb.Confidence_CONFIDENCE_LOW
		}
	}
	return src, err
}

// Identify is Read, except that of a feature spec it gives only the kind, without parsing it.
func Identify(ctx context.Context, doc *pb.Document) (*pb.Source, error) {
	if p, err := partsOf(doc); err == nil && !p.keys.data {
		return &pb.Source{Kind: pb.SourceKind_SOURCE_KIND_FEATURE_SPEC}, nil
	}
	return Read(ctx, doc)
}

// parts is a source's YAML and Markdown, each with the file's line numbers.
type parts struct {
	path, yaml, body string
	keys             topKeys
	unclosed         bool // The YAML is front matter with no end.
}

func partsOf(doc *pb.Document) (parts, error) {
	path := doc.GetPath()
	text, err := workspace.Text(doc)
	if err != nil {
		return parts{}, err
	}
	if text = markdown.PlainSpaces(text); strings.TrimSpace(text) == "" {
		return parts{}, refusal.In(refusal.DocumentMissing, path, "the source is empty; it must be a use case or a feature spec")
	}
	data := func(yaml string) (parts, error) { return parts{path: path, yaml: yaml, keys: topKeys{data: true}}, nil }
	if yaml, found := fencedUseCase(text); found {
		return data(yaml)
	}
	matter, found := cutFrontMatter(text)
	p := parts{path, matter.yaml, matter.body, scanKeys(matter.yaml), found && !matter.closed}
	if p.keys.data {
		return p, nil
	}
	if yaml, found := lateUseCase(text); found {
		return data(yaml)
	}
	if !matter.closed && isData(path, text) {
		return data(text)
	}
	return p, nil
}

func isData(path, text string) bool {
	start := strings.TrimSpace(text)
	if rest, ok := strings.CutPrefix(start, "{"); ok && !strings.HasPrefix(rest, "{") && !strings.HasPrefix(rest, "%") {
		return true
	}
	if keys := scanKeys(text); keys.isUseCase() || ((keys.data || keys.workType) && startsWithKey(text)) {
		return true
	}
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

func (p parts) readData(ctx context.Context) (*pb.Source, error) {
	root, err := yamltree.Parse(ctx, p.path, yamltree.Mend(p.yaml))
	refused, _ := errors.AsType[*refusal.Error](err)
	if refused != nil && refused.Reason == refusal.DocumentMalformed && p.unclosed && strings.EqualFold(filepath.Ext(p.path), ".md") {
		refused.Message += "; the front matter has no closing line of three dashes"
	}
	if err != nil {
		return nil, err
	}
	if (root.Get("openapi") != nil || root.Get("swagger") != nil) && root.Get("work_type") == nil {
		return nil, refusal.In(refusal.SourceInvalid, p.path,
			"this is an OpenAPI document, not a source; the source is the use case or feature spec that a contract is made from")
	}
	return readUseCase(p.path, root)
}

// describedMatter keeps a description low-confidence when it is read back from its file.
const describedMatter = "---\nconfidence: low\n---\n\n"

// Describe writes a plain description as a feature spec. The error is a refusal, or the context's.
func Describe(ctx context.Context, text string) (markdown string, err error) {
	if text, err = workspace.Text(workspace.TextDocument("the description", text)); err != nil {
		return "", err
	}
	draft, err := description.Read(ctx, text)
	if err != nil {
		return "", err
	}
	if draft.Empty() && !spelledRoute().MatchString(text) {
		return "", refusal.In(refusal.SourceInvalid, "", "nothing can be extracted from the description; looked for English that says "+
			`what someone can do ("Customers can place an order") or what a thing has ("An order has a total"), and for routes (GET /orders)`)
	}
	return describedMatter + draft.Markdown(), nil
}
