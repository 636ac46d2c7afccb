package spec_test

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec"
)

func TestDescribeAgreesWithItsFile(t *testing.T) {
	const first, second = "Users can hire a bike <b>now</b> for *5* ~~days~~ | [more](x) & `less`.", "# Bikes are red"
	src, text, err := describe(t, "\ufeff"+first+"\r\n\r\n"+second)
	if err != nil {
		t.Fatal(err)
	}
	saved, err := spec.Read(t.Context(), workspace.TextDocument("spec.md", text))
	if err != nil || !proto.Equal(src, saved) {
		t.Errorf("the file gave %v, %v", saved, err)
	}
	checkForms(t, []form{{"words", text, "FR-001?=" + first + "\nFR-002?=" + second}}, (*pb.Source).GetRequirements, describeRequirement)
}

func TestDescribeTakesRoutesAlone(t *testing.T) {
	src, _, err := describe(t, "GET /docks gibt die Stationen")
	if err != nil || len(src.GetRequirements()) != 1 || len(src.GetEntities()) != 0 {
		t.Errorf("got %v, %v", src, err)
	}
}

func TestUnusableDescriptions(t *testing.T) {
	for _, text := range []string{"", " \n- \n", "nice weather", "Los usuarios pueden crear un pedido", strings.Repeat(", ", 50)} {
		_, _, err := describe(t, text)
		wantRefusal(t, err, refusal.SourceInvalid, "looked for")
	}
}

func TestDescriptionsAsPeopleTypeThem(t *testing.T) {
	_, want, err := describe(t, "Users can:\n- add a note\n- delete a note")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		"\ufeffUsers can：\r\n•\u00a0add a note\r\n•\u00a0delete a\r\n\tnote ",
		"Users can:\n1．add a note\n2) delete a note", "Users can:\n\u200b— add a note\n◦delete a note",
	} {
		if _, got, err := describe(t, text); got != want {
			t.Errorf("%q gave %v\n%s", text, err, got)
		}
	}
}

// describe gives what Read makes of a described feature, and its text.
func describe(t *testing.T, description string) (*pb.Source, string, error) {
	t.Helper()
	text, err := spec.Describe(t.Context(), description)
	if err != nil {
		return nil, "", err
	}
	src, err := spec.Read(t.Context(), workspace.TextDocument("spec.md", text))
	return src, text, err
}
