// Package spec reads use cases and feature specs into one model, with positions.
package spec

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/refusal"
	"github.com/specreferee/referee/internal/workspace"
	"github.com/specreferee/referee/internal/yamltree"
)

// Read gives the source that a document holds, whose kind it tells from the
// content. The error is a refusal, or the context's.
func Read(ctx context.Context, doc *pb.Document) (*pb.Source, error) {
	path := doc.GetPath()
	text, err := workspace.Text(doc)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, refusal.In(refusal.DocumentMissing, path, "the source is empty; it must be a use case or a feature spec")
	}
	text = plainSpaces().Replace(text)
	if yaml, fenced := fencedUseCase(text); fenced {
		return readData(ctx, path, yaml)
	}
	matter, found := cutFrontMatter(text)
	keys := scanKeys(matter.yaml)
	switch {
	case keys.data:
		return readFrontMatter(ctx, path, matter)
	case !matter.closed && isData(path, text):
		return readData(ctx, path, text)
	case !found:
		return readFeatureSpec(ctx, path, text, "")
	}
	src, err := readFeatureSpec(ctx, path, matter.body, keys.title)
	if keys.workType && len(src.GetRequirements())+len(src.GetScenarios()) == 0 {
		return readFrontMatter(ctx, path, matter) // Its refusal names the work type.
	}
	if keys.doubtful {
		for _, requirement := range src.GetRequirements() {
			requirement.Confidence = pb.Confidence_CONFIDENCE_LOW
		}
	}
	return src, err
}

func isData(path, text string) bool {
	start := strings.TrimSpace(text)
	if rest, ok := strings.CutPrefix(start, "{"); ok && !strings.HasPrefix(rest, "{") && !strings.HasPrefix(rest, "%") {
		return true
	}
	if keys := scanKeys(text); (keys.data && keys.workType) || ((keys.data || keys.workType) && startsWithKey(text)) {
		return true
	}
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

// topKeys is what the unindented keys of some YAML say about it.
type topKeys struct {
	data     bool // It is a use case or an OpenAPI document, so no feature spec.
	workType bool
	doubtful bool // It says "confidence: low".
	title    string
}

func scanKeys(yaml string) topKeys {
	var keys topKeys
	for line := range strings.Lines(yaml) {
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			break
		}
		switch key, value := cutKey(line); key {
		case "interactions", "basic_flow":
			keys.data = true
		case "openapi", "swagger":
			keys.data = keys.data || strings.HasPrefix(value, "3.") || strings.HasPrefix(value, "2.")
		case "work_type":
			keys.workType = true
			keys.data = keys.data || strings.HasPrefix(enumValue(value), useCaseWorkType)
		case "confidence":
			keys.doubtful = strings.EqualFold(value, "low")
		case "title":
			keys.title = value
		}
	}
	return keys
}

func readFrontMatter(ctx context.Context, path string, matter frontMatter) (*pb.Source, error) {
	src, err := readData(ctx, path, matter.yaml)
	refused, _ := errors.AsType[*refusal.Error](err)
	if refused != nil && refused.Reason == refusal.DocumentMalformed && !matter.closed && strings.EqualFold(filepath.Ext(path), ".md") {
		refused.Message += "; the front matter has no closing line of three dashes"
	}
	return src, err
}

func readData(ctx context.Context, path, text string) (*pb.Source, error) {
	root, err := yamltree.Parse(ctx, path, narrowColons(text))
	if refused, _ := errors.AsType[*refusal.Error](err); refused != nil && tabIndent().MatchString(text) && strings.Contains(refused.Message, "YAML") {
		refused.Message += "; YAML is indented with spaces, and this file has lines that start with a tab"
	}
	if err != nil {
		return nil, err
	}
	if (root.Get("openapi") != nil || root.Get("swagger") != nil) && root.Get("work_type") == nil {
		return nil, refusal.In(refusal.SourceInvalid, path,
			"this is an OpenAPI document, not a source; the source is the use case or feature spec that a contract is made from")
	}
	return readUseCase(path, root)
}
