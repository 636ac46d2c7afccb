package server_test

import (
	"net/http"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/server"
)

func TestARepeatedGenerationMayAddOnlyEarlierOutput(t *testing.T) {
	r, request := serveAs(t, server.Config{}), exampleRequest(t)
	request.RequestId, request.Detach = "once", true
	r.detach(t, token, request)
	for name, want := range map[string]int{
		"openapi.yaml": http.StatusOK, `specs\Data-Model.md`: http.StatusBadRequest, "specs/referee.pins.yaml": http.StatusBadRequest,
	} {
		request.Files = []*pb.Document{workspace.TextDocument(name, "# Nothing")}
		if got, body := r.post(t, "/v1/contracts:generate", request); got != want {
			t.Errorf("%s: %d %s", name, got, body)
		}
	}
}
