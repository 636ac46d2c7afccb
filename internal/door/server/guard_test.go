package server

import (
	"log/slog"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/service"
)

func TestEveryMethodIsListedAndAnyOtherIsDenied(t *testing.T) {
	g, errs := guard{tokens: newKeyring("secret", nil)}, errorMapper{slog.New(slog.DiscardHandler)}
	ctx := metadata.NewIncomingContext(t.Context(), metadata.Pairs("authorization", "Bearer secret"))
	want := map[string]codes.Code{"/referee.v1.RunService/DeleteRun": codes.PermissionDenied}
	server := newGRPCServer(service.New(service.Policy{}))
	pb.RegisterRunServiceServer(server, handlers{})
	for name, info := range server.GetServiceInfo() {
		for _, method := range info.Methods {
			want["/"+name+"/"+method.Name] = codes.OK
		}
	}
	for method, code := range want {
		if _, err := g.permitMethod(ctx, method); status.Code(errs.toStatus(err)) != code {
			t.Errorf("%s: %v", method, err)
		}
	}
}
