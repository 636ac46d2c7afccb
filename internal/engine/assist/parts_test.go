package assist_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/assist/assisttest"
)

func requestFor(text string) *pb.GenerateContractsRequest {
	return &pb.GenerateContractsRequest{Input: &pb.GenerateContractsRequest_Source{Source: workspace.TextDocument("spec.md", text)}}
}

func longSpec(requirements int, sentence string) *pb.GenerateContractsRequest {
	var text strings.Builder
	text.WriteString("# Feature Specification: Many\n\n## Notes\n\n" +
		strings.Repeat("Some words of no importance here.\n\n", 10*requirements))
	text.WriteString("A zeppelin is moored by its pilot.\n\n## Requirements\n\n")
	for i := 1; i < requirements; i++ {
		fmt.Fprintf(&text, "- **FR-%03d**: %s\n", i, sentence)
	}
	fmt.Fprintf(&text, "- **FR-%03d**: The zeppelin MUST be tied down.\n", requirements)
	return requestFor(text.String())
}

// designer starts an endpoint that gives each requirement a path, unless it is overruled for a call and its requirements.
func designer(t *testing.T, overrule func(call int, ids []string) http.HandlerFunc) (endpoint *assisttest.Server) {
	t.Helper()
	endpoint = assisttest.Start(t, func(w http.ResponseWriter, r *http.Request) {
		calls := endpoint.Calls()
		var data struct {
			Open []struct{ ID string } `json:"open_requirements"`
		}
		if err := json.Unmarshal([]byte(calls[len(calls)-1].Data), &data); err != nil {
			t.Error(err)
		}
		var ids, proposals []string
		for _, open := range data.Open {
			ids, proposals = append(ids, open.ID), append(proposals, endpointPin(open.ID, "/for-"+open.ID))
		}
		reply := overrule(len(calls), ids)
		if reply == nil {
			reply = assisttest.Says(`{"proposals": [` + strings.Join(proposals, ",") + `]}`)
		}
		reply(w, r)
	})
	return endpoint
}

func never(int, []string) http.HandlerFunc { return nil }

func TestEveryPartFitsAndSeesWhatBearsOnIt(t *testing.T) {
	for _, sentence := range []string{"The system MUST do what it is there for.", strings.Repeat("系统必须保存订单。", 10)} {
		endpoint := designer(t, never)
		wantNotices(t, assisted(t, endpoint, longSpec(120, sentence)), "proposed 120 pins")
		calls := endpoint.Calls()
		for _, call := range calls {
			// Even at three bytes a token, a part leaves 100 for each of its answers.
			if size := len(call.Instructions+call.Data)/3 + 100*strings.Count(call.Data, `"id":`); size > 4096 {
				t.Errorf("a part takes %d tokens", size)
			}
		}
		if len(calls) > 40 || !strings.Contains(calls[1].Data, "GET /for-FR-001") ||
			!strings.Contains(calls[len(calls)-1].Data, "moored by its pilot") || strings.Contains(calls[0].Data, "moored") {
			t.Errorf("%d calls: %v", len(calls), calls[len(calls)-1].Data)
		}
	}
}

func TestALargeContextTakesOneCall(t *testing.T) {
	endpoint := designer(t, never)
	endpoint.Context = "99999999"
	assisted(t, endpoint, longSpec(60, "It MUST work."))
	if calls := endpoint.Calls(); len(calls) != 1 || strings.Count(calls[0].Data, "no importance") != 600 {
		t.Errorf("%d calls", len(calls))
	}
}

func TestAFailedPartLosesNoOther(t *testing.T) {
	lost := 0
	endpoint := designer(t, func(call int, ids []string) http.HandlerFunc {
		if call != 2 {
			return nil
		}
		lost = len(ids)
		return assisttest.Says("No.")
	})
	request := longSpec(40, "It MUST work.")
	report := assisted(t, endpoint, request)
	wantNotices(t, report, "malformed", fmt.Sprintf("proposed %d pins", 40-lost))
	request.Pins = report.GetGeneration().GetPins()
	wantNotices(t, assisted(t, endpoint, request), fmt.Sprintf("proposed %d pins", lost))
}

func TestAPartThatIsTooLongIsHalved(t *testing.T) {
	for _, reply := range []http.HandlerFunc{
		assisttest.Completion("content", `{"proposals": [`, "length"),
		assisttest.Raw(400, `{"error": {"code": 400, "message": "request (5000 tokens) exceeds the available context size (4096 tokens)"}}`),
	} {
		endpoint := designer(t, func(_ int, ids []string) http.HandlerFunc {
			if len(ids) > 3 {
				return reply
			}
			return nil
		})
		report := assisted(t, endpoint, longSpec(20, "It MUST work."))
		if wantNotices(t, report, "proposed 20 pins"); len(report.GetNotices()) != 1 {
			t.Error(report.GetNotices())
		}
	}
}

func TestADeadModelIsGivenUp(t *testing.T) {
	endpoint := assisttest.Start(t, assisttest.Raw(401, "{}"))
	wantNotices(t, assisted(t, endpoint, longSpec(100, "It MUST work.")), "After 3 failures in a row", "FR-100")
	if calls := len(endpoint.Calls()); calls != 3 {
		t.Errorf("%d calls", calls)
	}
}

func TestARequirementThatCannotFitIsNotSent(t *testing.T) {
	report := assisted(t, designer(t, never), longSpec(2, strings.Repeat("It MUST work. ", 1000)))
	wantNotices(t, report, "FR-001 would not fit", "proposed 1 pin")
}

func TestBoundsAreLeftOutOnceTheyAreRefused(t *testing.T) {
	var endpoint *assisttest.Server
	endpoint = designer(t, func(call int, _ []string) http.HandlerFunc {
		if endpoint.Calls()[call-1].IsBounded != (call == 1) {
			t.Errorf("call %d has the wrong schema", call)
		}
		if call == 1 {
			return assisttest.Raw(400, `{"error": {"message": "Invalid schema: In context=(), 'maxItems' is not permitted."}}`)
		}
		return nil
	})
	wantNotices(t, assisted(t, endpoint, longSpec(30, "It MUST work.")), "proposed 30 pins")
}

func TestWhatAPlanSpellsOutIsSettled(t *testing.T) {
	endpoint, request := assisttest.Start(t, assisttest.Says(`{"proposals": [
		{"requirement": "FR-001", "operations": [{"method": "POST", "path": "/v2/loans", "statuses": [201]}]}]}`)), specRequest("")
	request.Files = []*pb.Document{workspace.TextDocument("plan.md", "- POST /v2/loans returns 201 or 409 Conflict\n")}
	contract := fileOf(assisted(t, endpoint, request), "openapi.yaml").GetText()
	if data := endpoint.Calls()[0].Data; !strings.Contains(data, `"settled_operations":["POST /v2/loans"]`) ||
		!strings.Contains(contract, `"409"`) {
		t.Error(data, contract)
	}
}
