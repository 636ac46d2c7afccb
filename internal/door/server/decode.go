package server

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"io"
	"strconv"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// longLiteralBytes is the size from which a document's content is decoded here.
const longLiteralBytes = 1 << 20

// leanJSON decodes a long document with one copy, where the gateway and protojson make eight.
// Whatever it cannot decode is left to them, and so is every message about a body.
type leanJSON struct{ *runtime.JSONPb }

// heldBody is a body that lies in memory.
type heldBody struct{ *bytes.Buffer }

func (heldBody) Close() error { return nil }

func (l leanJSON) NewDecoder(body io.Reader) runtime.Decoder {
	usual := l.JSONPb.NewDecoder(body)
	held, isHeld := body.(heldBody)
	if !isHeld || held.Len() < longLiteralBytes {
		return usual
	}
	return runtime.DecoderFunc(func(value any) error {
		if request, isMessage := value.(proto.Message); isMessage && l.decodeApart(held.Bytes(), request, longLiteralBytes) {
			*held.Buffer = bytes.Buffer{} // The call need not keep it.
			return nil
		}
		return usual.Decode(value)
	})
}

// decodeApart gives protojson the body with a mark for each long string, and then fills the documents that got a mark.
func (l leanJSON) decodeApart(body []byte, request proto.Message, long int) bool {
	marked, literals := markLiterals(body, long)
	if len(literals) == 0 || l.UnmarshalOptions.Unmarshal(marked, request) != nil {
		return false
	}
	_ = protorange.Range(request.ProtoReflect(), func(at protopath.Values) error { // It returns only this function's errors.
		if document, is := messageAt(at).(*pb.Document); is {
			mark := markOf(document)
			if literal := literals[mark]; literal != nil && fill(document, literal) {
				delete(literals, mark)
			}
		}
		return nil
	})
	return len(literals) == 0
}

func messageAt(at protopath.Values) proto.Message {
	if message, is := at.Index(-1).Value.Interface().(protoreflect.Message); is {
		return message.Interface()
	}
	return nil
}

func markOf(document *pb.Document) string {
	return document.GetText() + base64.StdEncoding.EncodeToString(document.GetData())
}

// markLiterals gives the long strings, with their quotes, by their marks. A mark is both text and base64.
func markLiterals(body []byte, long int) (marked []byte, literals map[string][]byte) {
	literals = map[string][]byte{}
	for start := bytes.IndexByte(body, '"'); start >= 0; start = bytes.IndexByte(body, '"') {
		end := literalEnd(body, start)
		if end-start < long {
			marked = append(marked, body[:end]...)
		} else {
			const wholeGroups = 24
			mark := rand.Text()[:wholeGroups]
			marked, literals[mark] = strconv.AppendQuote(append(marked, body[:start]...), mark), body[start:end]
		}
		body = body[end:]
	}
	return append(marked, body...), literals
}

func literalEnd(body []byte, start int) int {
	for at := start + 1; at < len(body); at++ {
		switch body[at] {
		case '\\':
			at++
		case '"':
			return at + 1
		}
	}
	return len(body)
}

func fill(document *pb.Document, literal []byte) bool {
	if document.GetText() == "" {
		data, err := base64.StdEncoding.AppendDecode(nil, bytes.Trim(literal, `"`))
		document.Content = &pb.Document_Data{Data: data}
		return err == nil && !bytes.ContainsAny(literal, "\r\n") // Base64 passes over these, and JSON forbids them.
	}
	text, err := jsontext.AppendUnquote(make([]byte, 0, len(literal)), literal)
	document.Content = &pb.Document_Text{Text: unsafe.String(unsafe.SliceData(text), len(text))} // Nothing else holds these bytes.
	return err == nil
}
