package generate_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// generators gives the folder that .ci/generators.sh fills.
func generators(t *testing.T) string {
	t.Helper()
	folder := os.Getenv("REFEREE_GENERATORS")
	if folder == "" {
		testenv.Lacks(t, "the code generators, which `source .ci/generators.sh` installs")
	}
	return folder
}

func command(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOFLAGS=-mod=mod", "GOWORK=off", "REDOCLY_TELEMETRY=off")
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Errorf("%s %s: %v\n%s", filepath.Base(program), args[len(args)-1], err, output)
	}
	return string(output)
}

// generateCorpus generates from every spec with its data model, and from one made of what generators stumble on.
func generateCorpus(t *testing.T) map[string]*pb.Report {
	t.Helper()
	awkward := featureSpec("- **Client**: Has a type (1, 2.5, c++, in progress, in-progress), a class and a fee (positive, nullable).\n"+
		"- **Create Client Response**: Has a name.\n- **Client Type**: Has a name.\n- **2FA Code**: Has a value.",
		"Users can create, list and delete clients", "The API MUST expose `GET /clients/{type}/keys/{func}`")
	reports := map[string]*pb.Report{"awkward": run(t, request(awkward))}
	for _, path := range corpus(t, "spec.md") {
		reports[caseName(path)] = run(t, withFilesBeside(t, path))
	}
	return reports
}

func withFilesBeside(t *testing.T, path string) *pb.GenerateContractsRequest {
	t.Helper()
	req := request(load(t, path))
	if models, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "data-model.md")); len(models) > 0 {
		req.Files = []*pb.Document{{Path: "data-model.md", Content: load(t, models[0]).GetContent()}}
	}
	return req
}

func TestCorpusContractsWithDataModelsPass(t *testing.T) {
	for _, model := range corpus(t, "data-model.md") {
		t.Run(caseName(model), func(t *testing.T) {
			t.Parallel()
			req := withFilesBeside(t, filepath.Join(filepath.Dir(model), "spec.md"))
			report := run(t, req)
			compileSchemas(t, report)
			if file(report, "openapi.yaml") != nil {
				mustPass(t, req.GetSource(), report)
			}
		})
	}
}

func TestCorpusContractsGiveGoThatCompiles(t *testing.T) {
	tools := generators(t)
	module := goModule(t)
	for name, report := range generateCorpus(t) {
		if contract := file(report, "openapi.yaml"); contract != nil {
			module.Write(name+"/openapi.yaml", contract.GetText())
			command(t, module.Dir, filepath.Join(tools, "bin", "oapi-codegen"),
				"-package", "api", "-generate", "types,client,std-http,skip-prune", "-o", name+"/api.go", name+"/openapi.yaml")
		}
	}
	command(t, module.Dir, testenv.Tool(t, "go"), "build", "./...")
}

func TestCorpusContractsGiveTypeScriptThatCompiles(t *testing.T) {
	tools := filepath.Join(generators(t), "node_modules", ".bin")
	project, apis := testenv.NewTree(t), "apis:\n"
	args := []string{"--noEmit", "--strict", "--lib", "es2022"}
	for name, report := range generateCorpus(t) {
		if contract := file(report, "openapi.yaml"); contract != nil {
			project.Write(name+".yaml", contract.GetText())
			apis += fmt.Sprintf("  %[1]s:\n    root: ./%[1]s.yaml\n    x-openapi-ts: {output: ./%[1]s.ts}\n", name)
			args = append(args, name+".ts")
		}
	}
	project.Write("redocly.yaml", apis)
	command(t, project.Dir, filepath.Join(tools, "openapi-typescript"), "--redocly", filepath.Join(project.Dir, "redocly.yaml"))
	command(t, project.Dir, filepath.Join(tools, "tsc"), args...)
}

func TestCorpusScenariosAreListedByGodog(t *testing.T) {
	godog, project := filepath.Join(generators(t), "bin", "godog"), goModule(t)
	project.Write("steps.go", "package steps\n")
	want := 0
	for name, report := range generateCorpus(t) {
		want += len(report.GetGeneration().GetSource().GetScenarios())
		for _, document := range report.GetFiles() {
			if strings.HasSuffix(document.GetPath(), ".feature") {
				project.Write("features/"+name+"/"+filepath.Base(document.GetPath()), document.GetText())
			}
		}
	}
	// The rows of an outline share its line, so scenarios are counted by their places.
	output, places := command(t, project.Dir, godog, "run", "--no-colors", "--format", "pretty", "features"), map[string]bool{}
	for _, place := range regexp.MustCompile(`(?m)^\s*Scenario.*# (features/\S+:\d+)$`).FindAllStringSubmatch(output, -1) {
		places[place[1]] = true
	}
	if t.Log(want, "scenarios"); len(places) != want || want == 0 {
		t.Errorf("godog lists %d of %d scenarios", len(places), want)
	}
}

// goModule is an empty module that requires what generated code imports.
func goModule(t *testing.T) testenv.Tree {
	t.Helper()
	module := testenv.NewTree(t)
	for _, name := range []string{"go.mod", "go.sum"} {
		module.Write(name, string(load(t, filepath.Join(generators(t), name)).GetData()))
	}
	return module
}
