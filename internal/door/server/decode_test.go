package server

import (
	"bytes"
	"runtime"
	"strings"
	"testing"

	gateway "github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
)

func FuzzDecodeApartAgreesWithProtojson(f *testing.F) {
	for _, seed := range []string{
		"", `\"\\\/\b\f\n\r\t`, `é\u00e9\ud83d\ude00\ufffd`, `\ud83d`, `\ude00\u0041`, `\ud83dx`, `\x`, `\`, "\xff", "\n", "QQ==", "QQ", "-_-_", `", "path": "`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		const long = "ABCDEFGHIJKLMNOP"
		for _, form := range []string{
			`{"source": {"text": "%"}}`, `{"files": [{"data": "%"}, {"path": "a", "text": "%"}]}`, `{"description": "%"}`, `{"source": {"%": "a"}}`, `{"pins": {"text": "%`,
		} {
			body, got, want := []byte(strings.ReplaceAll(form, "%", long+content)), &pb.GenerateContractsRequest{}, &pb.GenerateContractsRequest{}
			if err := protojson.Unmarshal(body, want); (leanJSON{&gateway.JSONPb{}}).decodeApart(body, got, len(long)) && (err != nil || !proto.Equal(got, want)) {
				t.Errorf("%s gives %v, and protojson %v, %v", body, got, want, err)
			}
		}
	})
}

func TestALongDocumentIsDecodedWithOneCopy(t *testing.T) {
	text := strings.Repeat("\"é\"\n", longLiteralBytes)
	for want, isLean := range map[*pb.GenerateContractsRequest]bool{
		{Pins: workspace.TextDocument("a", text)}:                                          true,
		{Files: []*pb.Document{{Content: &pb.Document_Data{Data: []byte(text)}}}}:          true,
		{Input: &pb.GenerateContractsRequest_Description{Description: text}, Detach: true}: false,
	} {
		body, got := []byte(protojson.Format(want)), &pb.GenerateContractsRequest{}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := leanJSON{&gateway.JSONPb{}}.NewDecoder(heldBody{bytes.NewBuffer(body)}).Decode(got)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; err != nil || !proto.Equal(got, want) || isLean && allocated > 2*uint64(len(body)) {
			t.Errorf("%.30s: %v, with %d bytes for %d", body, err, allocated, len(body))
		}
	}
}
