package server

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
)

func TestALargeRequestIsHandedOverOnceAndAsACopy(t *testing.T) {
	for size, isTicket := range map[int]bool{4: false, minHandoverBytes: true} {
		client, service := newHandover()
		sent, got := workspace.TextDocument("a", strings.Repeat("x", size)), &pb.Document{}
		data, err := client.Marshal(sent)
		if err != nil || service.Unmarshal(data, got) != nil || !proto.Equal(sent, got) {
			t.Fatalf("%d bytes did not arrive: %v", size, err)
		}
		if got.Path = "b"; sent.GetPath() != "a" || isTicket != (data.Len() < size) {
			t.Errorf("%d bytes went as %d, and the client's path is %s", size, data.Len(), sent.GetPath())
		}
		if err := service.Unmarshal(data, got); isTicket != (err != nil) {
			t.Errorf("%d bytes, read again: %v", size, err)
		}
	}
}
