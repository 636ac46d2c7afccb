package config_test

import (
	"strings"
	"testing"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/config"
)

func TestEverySetting(t *testing.T) {
	got, err := config.Parse(t.Context(), workspace.TextDocument("f", "\ufeff"+`
Mode: PRO
timeout: 90s
exclude: ["legacy/**"]
thresholds: {coverage: 82.5%, acceptance: 100, max-lines: 600}
commands:
  build: make
projects:
  ./web/:
    tests: {run: make test, junit: "out/*.xml"}
    smoke: {run: make serve, url: "http://127.0.0.1:8080/up"}
`))
	if err != nil {
		t.Fatal(err)
	}
	if got.CoverageThreshold() != 82.5 || got.Acceptance != 100 ||
		got.WarnLines != 500 || got.Timeout != 90*time.Second || len(got.Exclude) != 1 ||
		got.Projects["."]["build"].Run != "make" ||
		got.Projects["web"]["tests"].Reports["junit"] != "out/*.xml" || got.Projects["web"]["smoke"].URL == "" {
		t.Errorf("got %+v", got)
	}
	if got.SetMode(pb.GateMode_GATE_MODE_MAX); got.CoverageThreshold() != 90 {
		t.Errorf("the caller's mode gave %v", got.CoverageThreshold())
	}
}

func TestDefectsAreRefusedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"treshold: 1":                      `unknown key "treshold"`,
		"mode: fast":                       "eco, pro, max, spec",
		"timeout: 30":                      "with its unit",
		"exclude: legacy":                  "a list",
		"exclude: ['[']":                   "not a valid pattern",
		"thresholds: 80":                   "a mapping",
		"thresholds: {coverage: 0.8}":      "a percentage",
		"thresholds: {coverage: .nan}":     "a percentage",
		"commands: {test: make}":           "build, lint, smoke, tests",
		"commands: {build: }":              "a command line",
		"commands: {tests: {junit: x}}":    "no run",
		"projects: [web]":                  "from folders",
		"projects: {../up: {build: make}}": "inside the code base",
		"mode: a: b":                       "not valid YAML",
	} {
		_, err := config.Parse(t.Context(), workspace.TextDocument("f", "# settings\n"+text))
		if err == nil || !strings.HasPrefix(err.Error(), "f:2:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestSlipsOfTypingAreReadAsMeant(t *testing.T) {
	for _, text := range []string{
		"thresholds:\n\tcoverage: 61\n", "thresholds：\n  coverage：61\n", "thresholds:\n\u00a0\u00a0coverage:\u00a061\n",
	} {
		got, err := config.Parse(t.Context(), workspace.TextDocument(".referee.yaml", text))
		if err != nil || got.Coverage != 61 {
			t.Errorf("%q: got %+v and %v", text, got, err)
		}
	}
}
