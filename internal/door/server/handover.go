package server

import (
	"crypto/rand"
	"sync"
	"time"

	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

const (
	// minHandoverBytes is the size from which a request's copies cost more than they are worth.
	minHandoverBytes = 256 << 10
	// A ticket is a zero byte, with which no encoded message starts, and a secret.
	ticketBytes = 1 + 16
	// ticketLife ends the ticket of a call that was refused or cancelled before its request was read.
	ticketLife = time.Minute
)

// handover spares a large request the four copies of a trip through the pipe: the
// client sends a ticket, for which the service gets the message. A caller at the
// port cannot guess one.
type handover struct{ requests sync.Map }

type (
	givingCodec struct {
		encoding.CodecV2
		*handover
	}
	takingCodec givingCodec
)

func newHandover() (client, service encoding.CodecV2) {
	codec := givingCodec{encoding.GetCodecV2(grpcproto.Name), &handover{}}
	return codec, takingCodec(codec)
}

func (c givingCodec) Marshal(value any) (mem.BufferSlice, error) {
	request, _ := value.(proto.Message)
	// One past the limit is sent, to be refused as on any connection.
	if size := proto.Size(request); size < minHandoverBytes || size > MaxRequestBytes {
		return c.CodecV2.Marshal(value)
	}
	ticket := make([]byte, ticketBytes)
	_, _ = rand.Read(ticket[1:]) // It never fails.
	key := string(ticket)
	c.requests.Store(key, request)
	time.AfterFunc(ticketLife, func() { c.requests.Delete(key) })
	return mem.BufferSlice{mem.SliceBuffer(ticket)}, nil
}

func (c takingCodec) Unmarshal(data mem.BufferSlice, value any) error {
	if data.Len() == ticketBytes {
		if request, isTicket := c.requests.LoadAndDelete(string(data.Materialize())); isTicket {
			proto.Merge(value.(proto.Message), request.(proto.Message)) // The copy shares its texts, which cannot change.
			return nil
		}
	}
	return c.CodecV2.Unmarshal(data, value)
}
