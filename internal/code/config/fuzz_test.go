package config

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
)

func FuzzParse(f *testing.F) {
	f.Add("mode: pro\ntimeout: 20m\nexclude: [legacy/, '*.pb.ts']\nthresholds: {coverage: 82%, max_lines: 400}\n")
	f.Add("commands: &c\n  tests: {run: make, junit: 'out/*.xml'}\nprojects:\n  api: *c\n")
	f.Fuzz(func(t *testing.T, text string) {
		parse := func(text string) (*Config, error) {
			return Parse(t.Context(), &pb.Document{Path: FileName, Content: &pb.Document_Data{Data: []byte(text)}})
		}
		got, err := parse(text)
		if err != nil {
			if refused, ok := errors.AsType[*refusal.Error](err); !ok || int(refused.Location.GetLine()) > len(text)+1 {
				t.Fatalf("no refusal inside the input: %v", err)
			}
			return
		}
		if needed := got.CoverageThreshold(); needed < 1 || needed > 100 || got.Acceptance < 1 || got.MaxLines < 1 || got.Timeout <= 0 {
			t.Errorf("these settings would pass anything: %+v", got)
		}
		if again, err := parse(strings.ReplaceAll(text, "\n", "\r\n")); utf8.ValidString(text) &&
			!strings.Contains(text, "\r") && !reflect.DeepEqual(got, again) {
			t.Errorf("%+v, and with CRLF %+v, %v", got, again, err)
		}
	})
}
