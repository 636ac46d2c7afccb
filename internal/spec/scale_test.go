package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec"
)

func BenchmarkScale(b *testing.B) {
	for _, shape := range []struct{ name, start, repeated string }{
		{"requirements", "", "- **FR-§**: Docks MUST lock.\n  - **Given** a bike, **When** it docks, **Then** it locks.\n"},
		{"paragraph", "", "Riders can hire bike §.\n"},
		{"interactions", useCase, "- id: I§\n  source_step: §\n  source_flow: basic_flow\n" +
			"  actor_role: consumer\n  request_description: starts hire §\n"},
	} {
		for _, times := range []int{1, 10} {
			var text strings.Builder
			for i := range 1000 * times {
				text.WriteString(strings.ReplaceAll(shape.repeated, "§", fmt.Sprint(i)))
			}
			b.Run(fmt.Sprintf("%s/%dx", shape.name, times), func(b *testing.B) {
				b.ReportAllocs()
				for document := workspace.TextDocument("a.md", shape.start+text.String()); b.Loop(); {
					if _, err := spec.Read(b.Context(), document); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
