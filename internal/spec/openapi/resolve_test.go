package openapi_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/openapi"
)

const targets = `
x-odd: {a/b~c: {title: found}, a b: {title: found}, list: [{}, {title: found}]}
components:
  schemas:
    Anchored: {$anchor: here, title: found}
    Named: {$id: 'https://example.org/s/named', title: found}
    Loop: {$ref: '#/components/schemas/Start'}
    Start: %s
`

func TestReferences(t *testing.T) {
	shared := workspace.TextDocument("common/./types.json", `{"Id": {"$ref": "#/Text"}, "Text": {"title": "found"}}`)
	for start, wantCause := range map[string]string{
		"{$ref: '#/x-odd/a~1b~0c'}":                                   "",
		"{$ref: '#/x-odd/a%20b'}":                                     "",
		"{$ref: '#/x-odd/list/1'}":                                    "",
		"{$ref: '#here'}":                                             "",
		"{$ref: 'https://example.org/s/named'}":                       "",
		"{$id: 'https://example.org/s/start', $ref: named}":           "",
		"{$id: start, $ref: '#/$defs/a', $defs: {a: {title: found}}}": "",
		"{$ref: '../common/types.json#/Id'}":                          "",
		"{$ref: 'main.yaml#here'}":                                    "",
		"{$ref: '#/x-odd/list/2'}":                                    `no "2" under #/x-odd/list`,
		"{$ref: '#there'}":                                            "$anchor",
		"{$ref: 'other.yaml'}":                                        "api/other.yaml is missing",
		"{$ref: 'https://example.org/s/other'}":                       "URL",
	} {
		document := load(t, fmt.Sprintf(targets, start), shared)
		title := document.Resolve(document.Root.Get("components", "schemas", "Start")).Get("title").Text()
		if wantCause == "" && (title != "found" || len(document.Dangling) > 0) {
			t.Errorf("%s: led to %q, dangling %+v", start, title, document.Dangling)
		}
		if wantCause != "" && (len(document.Dangling) != 1 || !strings.Contains(document.Dangling[0].Cause, wantCause)) {
			t.Errorf("%s: want the cause %q, got %+v", start, wantCause, document.Dangling)
		}
	}
}

func TestLoopOfReferencesDanglesButRecursionDoesNot(t *testing.T) {
	looped := load(t, fmt.Sprintf(targets, "{$ref: '#/components/schemas/Loop'}"))
	if len(looped.Dangling) != 1 || looped.Resolve(looped.Root.Get("components", "schemas", "Loop")).Exists() {
		t.Errorf("dangling = %+v", looped.Dangling)
	}
	if recursive := load(t, fmt.Sprintf(targets, "{items: {$ref: '#/components/schemas/Loop'}}")); len(recursive.Dangling) > 0 {
		t.Errorf("dangling = %+v", recursive.Dangling)
	}
}

func TestLargeMappingsAreIndexed(t *testing.T) {
	var text strings.Builder
	text.WriteString("components:\n  schemas:\n")
	for i := range 50 {
		fmt.Fprintf(&text, "    S%d: {items: {$ref: '#/components/schemas/S%d'}}\n", i, i+1)
	}
	if dangling := load(t, text.String()).Dangling; len(dangling) != 1 || !strings.HasSuffix(dangling[0].Ref.Text(), "S50") {
		t.Errorf("dangling = %+v", dangling)
	}
}

func TestOperationsInAnotherFileKeepTheirPlace(t *testing.T) {
	item := workspace.TextDocument("api/loans.yaml", "parameters: [{$ref: '#/gone'}]\nget:\n  x-fr-id: [FR-1, 'FR-2, FR-3']\n")
	document := load(t, "paths: {/loans: {$ref: loans.yaml}}", item)
	found := document.Operations[0]
	if found.Route() != "GET /loans" || found.At("summary").GetPath() != "api/loans.yaml" || len(found.Model.GetRequirementIds()) != 3 {
		t.Errorf("operation = %v", found.Model)
	}
	if len(document.Dangling) != 1 || document.Dangling[0].Operation != found {
		t.Errorf("dangling = %+v", document.Dangling)
	}
}

func TestLoadRefusesWhatIsNoContract(t *testing.T) {
	broken := []*pb.Document{workspace.TextDocument("b.yaml", "a: [")}
	for text, want := range map[string]string{"# nothing": "empty", "- a": "not an OpenAPI document", schema("{$ref: b.yaml}"): "b.yaml:"} {
		if _, err := openapi.Load(t.Context(), workspace.TextDocument("a.yaml", text), broken); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestGatherAsksOnceForEachFile(t *testing.T) {
	text := "a: [{$ref: '#/b'}, {$ref: '../x y.yaml#/c'}, {$ref: 'https://example.org/z'}] # $ref: comment.yaml"
	var asked []string
	files, err := openapi.Gather(t.Context(), workspace.TextDocument("api/main.yaml", text), func(name string) (*pb.Document, error) {
		if asked = append(asked, name); name == "missing.yaml" {
			return nil, nil
		}
		return workspace.TextDocument(name, "c: [{$ref: api/main.yaml}, {$ref: missing.yaml}, {$ref: 'x y.yaml'}]"), nil
	})
	if err != nil || len(files) != 1 || !slices.Equal(asked, []string{"x y.yaml", "missing.yaml"}) {
		t.Errorf("asked for %q, and got %d files and %v", asked, len(files), err)
	}
}

func TestFileNames(t *testing.T) {
	for _, contract := range []string{"out/UC-1.2-a.openapi.yaml", "out/UC-1.2-a.OpenAPI.JSON", `out\UC-1.2-a.yml`} {
		got := filepath.ToSlash(openapi.MappingPath(contract, pb.SourceKind_SOURCE_KIND_USE_CASE) + " " + openapi.ReportPath(contract))
		if got != "out/UC-1.2-a-mapping.md out/UC-1.2-a-validation.md" {
			t.Errorf("%s: %s", contract, got)
		}
	}
}
