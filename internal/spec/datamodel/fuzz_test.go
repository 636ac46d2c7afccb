package datamodel_test

import (
	"errors"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/datamodel"
)

func FuzzRefine(f *testing.F) {
	for _, seed := range []string{
		"## 1. Entity: Order\n**Fields**:\n- `total` (number, required): the sum\n- state: State - x\n  - `a`\n  - `b`\n",
		"## Order\n| Field | Type | Required | Default |\n|-|-|-|-|\n" +
			"| id | uuid | yes | x |\n## State\n| Value | Text |\n|-|-|\n| a | x |\n| b | y |\n",
		"```sql\nCREATE TYPE s AS ENUM ('a','b');\nCREATE TABLE orders (id INT NOT NULL CHECK (id > 0), s s, CHECK (s IN ('a')));\n```\n",
		"```ts\nenum S { A, B }\ninterface Order {\n  // said\n  @NotNull\n  id?: S;\n" +
			"}\n```\n```go\ntype Order struct {\n\tID int `json:\"id\"`\n}\n```\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		refined := func(text string) *pb.Source {
			src := &pb.Source{Entities: []*pb.Entity{{Name: "Order"}, {Name: "Line Item"}}}
			err := datamodel.Refine(t.Context(), src, workspace.TextDocument("data-model.md", text))
			if _, refused := errors.AsType[*refusal.Error](err); err != nil && !refused {
				t.Fatalf("the error is no refusal: %v", err)
			}
			return src
		}
		text = strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\r", "")
		src := refined(text)
		if _, err := proto.Marshal(src); err != nil || len(src.GetEntities()) != 2 {
			t.Fatalf("%v has other entities, or cannot be sent: %v", src, err)
		}
		if again := refined(strings.ReplaceAll(text, "\n", "\r\n")); !proto.Equal(src, again) {
			t.Errorf("with CRLF:\n%v\nwithout:\n%v", again, src)
		}
	})
}
