package egress

import (
	"bufio"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// MethodQuery is a read whose question is in the body.
const MethodQuery = "QUERY"

// IsSafe reports whether an HTTP method only reads.
func IsSafe(method string) bool {
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions, MethodQuery}, method)
}

// UnsafeMethod gives the method by which a request may write, or nothing. Many servers let a header or the query replace the one sent.
func UnsafeMethod(method string, address *url.URL, header http.Header) string {
	for _, asked := range slices.Concat([]string{method}, address.Query()["_method"],
		header.Values("X-Http-Method-Override"), header.Values("X-Http-Method"), header.Values("X-Method-Override")) {
		if asked = strings.ToUpper(asked); asked != "" && !IsSafe(asked) {
			return asked
		}
	}
	return ""
}

// ReadOnly keeps from a target all that can write to it.
type ReadOnly struct {
	Target *url.URL
	// Withheld is told what was not sent to the target. It may be called concurrently.
	Withheld func(what string)
}

// Admits reports whether a request only reads. The proxy cannot see one under TLS, so its client must ask too.
func (r *ReadOnly) Admits(method string, address *url.URL, header http.Header) bool {
	unsafe := UnsafeMethod(method, address, header)
	if unsafe != "" && SameOrigin(address, r.Target) {
		r.Withheld(unsafe + " " + address.Path)
	}
	return unsafe == ""
}

func (r *ReadOnly) isEncrypted() bool { return r.Target.Scheme == "https" }

// refuseSocket stands in for the proxy where a message could not be told from the handshake. It dials nothing.
func (r *ReadOnly) refuseSocket(w http.ResponseWriter, request *http.Request) {
	if strings.EqualFold(request.Host, Address(r.Target)) {
		r.Withheld("data over an encrypted WebSocket")
	}
	w.WriteHeader(http.StatusForbidden)
}

// carrySocket passes on a WebSocket's handshake and control frames, so that a page can listen, and no message.
func (r *ReadOnly) carrySocket(target io.Writer, client *bufio.Reader) error {
	handshake, err := http.ReadRequest(client)
	if err != nil {
		return err
	}
	address := r.Target.ResolveReference(handshake.URL)
	if !r.Admits(handshake.Method, address, handshake.Header) {
		return ErrForbidden
	}
	if err := handshake.Write(target); err != nil {
		return err
	}
	// RFC 6455, section 5: a control frame has this bit in its opcode, two bytes of header, a mask and a short payload.
	const controlBit, headerBytes, maskBytes, lengthBits = 0x08, 2, 4, 0x7f
	for {
		header, err := client.Peek(headerBytes)
		if err != nil {
			return err
		}
		if header[0]&controlBit == 0 {
			r.Withheld("a WebSocket message to " + address.Path)
			return ErrForbidden
		}
		if _, err := io.CopyN(target, client, headerBytes+maskBytes+int64(header[1]&lengthBits)); err != nil {
			return err
		}
	}
}
