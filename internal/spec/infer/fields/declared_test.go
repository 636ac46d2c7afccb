package fields_test

import (
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/infer/fields"
)

func TestDeclaredFields(t *testing.T) {
	for declared, want := range map[fields.Declaration]string{
		{Name: "Code", Type: "VARCHAR(20)", Remarks: "UNIQUE, NOT NULL"}:                   "code:string!<20",
		{Name: "ref", Type: "string (GUID)", Remarks: "Required when it is paid"}:          "ref:uuid",
		{Name: "owner_id", Type: "string", Remarks: "A UUID"}:                              "owner_id:uuid",
		{Name: "lines", Type: "Optional[List[LineItem]]", Remarks: "required"}:             "lines:Line Item[]",
		{Name: "way", Type: "'air' | 'sea'"}:                                               "way:string=air|sea",
		{Name: "way", Type: "string", Remarks: "Enum: air, sea; at most 9 characters"}:     "way:string=air|sea",
		{Name: "tier", Type: "enum", Remarks: "The plan (Basic, Pro)"}:                     "tier:string=Basic|Pro",
		{Name: "status", Type: "string", Remarks: "Indexed, immutable; (e.g., new, paid)"}: "status:string!",
		{Name: "retryCount", Type: "number", Remarks: "max 5"}:                             "retryCount:integer<5",
		{Name: "sent", Type: "Date"}:                                                       "sent:date-time",
		{Name: "gift", Remarks: "Whether it is wrapped"}:                                   "gift:boolean",
		{Name: "password_hash", Type: "text", Remarks: "required"}:                         "password:string!",
		{Name: "token_hash", Type: "text"}:                                                 "",
	} {
		if got := read(&pb.Entity{Details: []string{declared.Detail()}}); got != want {
			t.Errorf("%v gives %q, want %q", declared, got, want)
		}
	}
}

func TestTypesAreToldFromDescriptions(t *testing.T) {
	for text, want := range map[string]bool{
		"uuid": true, "OrderState": true, "List[str]": true, "list of strings": true, "Date of the award": false, "": false,
	} {
		if fields.IsType(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestPinsWinOverADataModelWhichWinsOverProse(t *testing.T) {
	required := true
	got := read(&pb.Entity{
		Description: "Has a way (air, sea), a size (1-5) and a nickname",
		Details: []string{
			fields.Declaration{Name: "way", Type: "str"}.Detail(), fields.Declaration{Name: "size", Type: "int"}.Detail(),
			fields.Declaration{Name: "code", Type: "char(4)"}.Detail(),
		},
		PinnedFields: []*pb.PinnedField{{
			Name: "code", Type: "integer", Required: &required,
		}, {Name: "to_do", Type: "string", List: true, Values: []string{"a", "a", "b"}}},
	})
	if want := "way:string=air|sea size:integer>1<5 code:integer! to_do:string[]=a|b"; got != want {
		t.Error(got)
	}
}

func TestNamesAreTidied(t *testing.T) {
	for description, want := range map[string]string{
		"Has an order identifier, results displayed, " +
			"error handling and timestamps": "id:string! results:string[] createdAt:date-time! updatedAt:date-time",
		"Has a last seen, max tokens, " +
			"a response time and timestamps (closed)": "lastSeen:date-time maxTokens:integer responseTime:number closedAt:date-time",
		"Has a title to support search and audits": "title:string!",
	} {
		if got := read(&pb.Entity{Description: description}); got != want {
			t.Errorf("%q gives %q, want %q", description, got, want)
		}
	}
}

func TestGivenFields(t *testing.T) {
	for text, want := range map[string]string{
		"Users can create tags by providing a name, an optional color and a rank (1-5)": "name:string! color:string rank:integer!>1<5",
		"Users can create a tag with ease":                                              "", "Users with a name can create a tag": "",
	} {
		var all []fields.Field
		for _, field := range fields.Given(english.Split(text))["tag"] {
			all = append(all, *field)
		}
		if got := showAll(all); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
