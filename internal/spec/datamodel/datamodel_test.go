package datamodel_test

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/datamodel"
	"github.com/specreferee/referee/internal/spec/infer/fields"
)

// refined writes an order's fields as name:type, with [] for a list, ! for required, then values and limits.
func refined(t *testing.T, document *pb.Document) string {
	t.Helper()
	src := &pb.Source{Entities: []*pb.Entity{{Name: "Order", Description: "Has a title."}, {Name: "Line Item"}}}
	if err := datamodel.Refine(t.Context(), src, document); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for _, field := range fields.OfEntities(src, nil)[src.GetEntities()[0]].All {
		kind := field.Type
		if field.Entity != nil {
			kind = field.Entity.GetName()
		} else if field.Format != "" {
			kind = field.Format
		}
		fmt.Fprint(&out, " ", field.Key, ":", kind)
		if field.List {
			out.WriteString("[]")
		}
		if field.Required {
			out.WriteString("!")
		}
		if len(field.Enum) > 0 {
			fmt.Fprint(&out, "=", strings.Join(field.Enum, "|"))
		}
		if field.Min != nil {
			fmt.Fprint(&out, ">", *field.Min)
		}
		if field.Max != nil {
			fmt.Fprint(&out, "<", *field.Max)
		}
	}
	return strings.TrimSpace(out.String())
}

func TestFormsOfDataModel(t *testing.T) {
	// In these documents ~ stands for a backtick.
	for name, test := range map[string]struct{ document, want string }{
		"table": {
			"## 1. Entity: Order\n### Fields\n| Field | Type | Required | Default | Notes |\n" +
				"|-|-|-|-|-|\n| ~code~ | varchar(20) | Yes | - | Unique |\n" +
				"| Size | Size | No | small | |\n| n | int | ✓ | | 1-9 |\n\n## Size (enum)\n" +
				"| Value | Description |\n|-|-|\n| small | a |\n| large | b |",
			"code:string!<20 size:string=small|large n:integer!>1<9",
		},
		"list": {
			"### Order\n**Fields**:\n- ~ref~ (UUID, required): Its key\n" +
				"- ~tags: List[str]~ — Labels\n- **paid**: bool\n- ~kind~: ~web~, ~shop~, or ~phone~.\n" +
				"- ~step~\n  - ~a~\n  - ~b~\n- Purpose: selling\n\n**Step Structure**:\n- ~tool~: str\n\n**Indexes**:\n- ~by_ref~: fast",
			"ref:uuid! tags:string[] paid:boolean kind:string=web|shop|phone step:string=a|b",
		},
		"inline list": {"### Purchase Order\n- **Attributes**: ~ticker~, ~price~", "ticker:string price:number"},
		"sql": {
			"~~~sql\nCREATE TYPE mood AS ENUM ('up', 'down');\n" +
				"CREATE TABLE IF NOT EXISTS shop.orders (\n id BIGSERIAL PRIMARY KEY, -- a, b\n m mood,\n" +
				" fee DECIMAL(10, 2) NOT NULL CHECK (fee >= 0),\n way TEXT,\n key_hash TEXT,\n CONSTRAINT c CHECK (way IN ('air', 'sea'))\n);\n~~~",
			"id:integer! m:string=up|down fee:number!>0 way:string=air|sea",
		},
		"typescript": {
			"~~~ts\ntype Way =\n  | 'air'\n  | 'sea';\ninterface Box {\n  w: number;\n}\n" +
				"export interface Order {\n  way: Way;\n  /** At most 9 characters */\n  note?: string;\n" +
				"  lines: LineItem[];\n  box: Box | null;\n  extra: {\n    inner: string;\n  };\n  pay(): void;\n}\n~~~",
			"way:string!=air|sea note:string<9 lines:Line Item[]! box:object extra:object!",
		},
		"python": {
			"~~~python\nclass Way(str, Enum):\n    AIR = \"air\"\n    SEA = \"sea\"\n\n" +
				"class Order(BaseModel):\n    \"\"\"Sold.\n    usage: x\n    \"\"\"\n    way: Way\n" +
				"    n: int = Field(..., ge=1, le=5)\n    on: Optional[date] = None\n" +
				"    code = Column(String(8), nullable=False)\n    def f(self):\n        y: int = 1\n~~~",
			"way:string!=air|sea n:integer!>1<5 on:date code:string!<8",
		},
		"prisma": {"~~~prisma\nenum Way { AIR, SEA }\nmodel Order {\n  way Way\n" +
			"  note String? @db.VarChar(9)\n  @@index([way])\n}\n~~~", "way:string!=AIR|SEA note:string<9"},
		"go": {"~~~go\ntype Order struct {\n\tSent *time.Time ~json:\"sent_on\"~\n\tSums map[string][]int\n\tRaw " +
			"[]byte\n\tKey string ~json:\"-\"~\n}\n~~~", "sent_on:date-time sums:object! raw:byte!"},
		"c#": {"~~~csharp\npublic class Order\n{\n    [Required, MaxLength(9)]\n    public string Code { get; set; }\n" +
			"    public List<Guid> Refs { get; } = [];\n}\n~~~", "code:string!<9 refs:uuid[]"},
		"rust":  {"~~~rust\npub struct Order {\n    pub n: u32,\n    pub sums: Option<Vec<f64>>,\n}\n~~~", "n:integer! sums:number[]"},
		"other": {"\ufeff## Invoice\r\n- ~total~: int\r\n", "title:string!"},
	} {
		if got := refined(t, workspace.TextDocument("data-model.md", strings.ReplaceAll(test.document, "~", "`"))); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAbsentAndUnreadableDocuments(t *testing.T) {
	if got := refined(t, nil); got != "title:string!" {
		t.Error(got)
	}
	binary := &pb.Document{Path: "data-model.md", Content: &pb.Document_Data{Data: []byte{0xff, 0, 0xc3, 0}}}
	if datamodel.Refine(t.Context(), &pb.Source{Entities: []*pb.Entity{{Name: "Order"}}}, binary) == nil {
		t.Error("a binary file was read")
	}
}

func TestDataModelsAsPeopleTypeThem(t *testing.T) {
	for _, text := range []string{
		"## Entity: Order\n\n- `weight` (number, required)\n",
		"##Entity：Order\n•\u202f`weight`（number, required）\n• ~~`gone` (string)~~\n",
		"## ORDER\n\n\t- `weight` (number, required)\n",
		"## order\n| FIELD | TYPE | REQUIRED |\n|-|-|-|\n| weight | NUMBER | YES |\n",
	} {
		if got := refined(t, workspace.TextDocument("Data-Model.md", text)); got != "weight:number!" {
			t.Errorf("%q gave %q", text, got)
		}
	}
}
