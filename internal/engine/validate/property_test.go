package validate_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/validate"
)

func TestNothingUnreadableOrUnrelatedMakesAPass(t *testing.T) {
	faults := [][2]string{
		{"x-fr-id: FR-001", ""},
		{"    delete:", "    get:"},
		{"'409'", "'410'"},
		{"    Recipe: {type: object}\n", ""},
		{"80 characters.", "80 characters.\n- **FR-004**: Users MUST be able to list recipes."},
		{"80 characters.", "80 characters.\n- FR 4: Users MUST be able to list recipes."},
		{"80 characters.", "80 characters.\n- **FR-001**: Users MUST be able to list recipes."},
	}
	// Each is put before the first place that has its anchor.
	additions := [][2]string{
		{"### Key Entities", "- **FR-070**: El sistema DEBE listar los hornos.\n\n"},
		{"### Key Entities", "- **FR-071**: ~~Users MUST be able to rate recipes.~~\n\n"},
		{"### Key Entities", "- REQ#9 Frobs MUST wibble -- by command.\n\n"},
		{"## Requirements", "The old CLI and its library are deprecated -- see the future roadmap.\n\n"},
		{"## Requirements", "## Notes\n\n<div>\nFR-080: It MUST hum.\n</div>\n\n"},
		{"  /recipes:", "  /lost: {$ref: lost.yaml}\n"},
		{"components:", "x-note: unrelated\n"},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		files, fault := loadFixture(t, "feature"), faults[random.IntN(len(faults))]
		files.edit(t, fault[0], fault[1])
		for _, i := range random.Perm(len(additions))[:random.IntN(4)] {
			files.edit(t, additions[i][0], additions[i][1]+additions[i][0])
		}
		request := files.request()
		request.Files = append(request.Files, workspace.TextDocument("README.md", strings.Repeat("\x00# ", random.IntN(3))))
		report, err := validate.Run(t.Context(), request, nil)
		if verdict := report.GetVerdict(); err != nil || verdict != pb.Verdict_VERDICT_FAIL && verdict != pb.Verdict_VERDICT_BLOCKED {
			t.Fatalf("%v, %v for\n%s\n%s", verdict, err, files["source.md"], files["contract.yaml"])
		}
	}
}
