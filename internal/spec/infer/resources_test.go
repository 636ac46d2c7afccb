package infer_test

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer"
)

func TestALongSpecKeepsWhatCallersPlainlyActOn(t *testing.T) {
	for text, want := range map[string]string{
		"Users MUST be able to create and delete folders.":   "POST /folders, DELETE /folders/{id}",
		"Users MUST be able to upload a photo for a recipe.": "POST /recipes/{recipeId}/photos",
		"Users MUST be able to change their password.":       "PATCH /password",
		"Users MUST be able to create shortcuts.":            "",
	} {
		src := &pb.Source{Entities: []*pb.Entity{{Name: "Recipe"}}, Requirements: []*pb.Requirement{{Id: "FR-0", Text: text}}}
		for i := 1; i < 20; i++ {
			src.Requirements = append(src.Requirements, &pb.Requirement{Id: fmt.Sprint("FR-", i), Text: "Data MUST be encrypted at rest."})
		}
		var routes []string
		for _, route := range infer.ReadRequirements(src)[0].Routes {
			if !route.Implied {
				routes = append(routes, route.Method+" "+route.Path)
			}
		}
		if got := strings.Join(routes, ", "); got != want {
			t.Errorf("%s gave %q, want %q", text, got, want)
		}
	}
}
