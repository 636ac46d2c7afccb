package pins_test

import (
	"errors"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/pins"
)

func FuzzApply(f *testing.F) {
	f.Add("version: 1\nrequirements:\n  FR-1: rule\n  fr-2:\n    operations: [GET /a/{id} readA]\n    digest: sha256:0\n")
	f.Add("proposals:\n  FR-1: {operations: [{method: post, path: /a}], model: m}\n# Mine\nentities:\n" +
		"  Order: {total: number, tags: 'string[]', state: [a, b], n: {type: date, required: true}}\n")
	f.Fuzz(func(t *testing.T, text string) {
		pinned := func(document *pb.Document) (*pb.Source, error) {
			src := &pb.Source{Requirements: []*pb.Requirement{{Id: "FR-1"}, {Id: "FR-2"}, {Id: "FR-3"}}, Entities: []*pb.Entity{{Name: "Order"}}}
			_, err := pins.Apply(t.Context(), src, document)
			return src, err
		}
		document := workspace.TextDocument(pins.FileName, strings.ToValidUTF8(text, ""))
		src, err := pinned(document)
		if err == nil {
			document, err = pins.WithProposals(t.Context(), document, src)
		}
		if err != nil {
			if _, refused := errors.AsType[*refusal.Error](err); !refused {
				t.Fatalf("the error is no refusal: %v", err)
			}
			return
		}
		again, err := pinned(document)
		if err != nil || !proto.Equal(withoutPlaces(src), withoutPlaces(again)) {
			t.Errorf("written again as\n%s\nthe pins give %v, %v; want %v", document.GetText(), again, err, src)
		}
	})
}

func withoutPlaces(src *pb.Source) *pb.Source {
	for _, requirement := range src.GetRequirements() {
		if pin := requirement.GetPin(); pin != nil {
			pin.Location = nil
		}
	}
	return src
}
