package egress

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"time"
)

// ProxyUser is the name that goes with a proxy's password.
const ProxyUser = "referee"

// Proxy is an HTTP proxy on loopback that reaches only what its Dialer does.
// It holds a program that dials for itself, such as a browser, to the rules.
type Proxy struct {
	// Address is its host and port. Any user of the machine can connect there, so it serves only who gives the Password.
	Address, Password string
	// SocketAddress is the proxy for WebSockets. It differs only where they must be refused whole.
	SocketAddress string

	dial      Dialer
	readOnly  *ReadOnly
	servers   []*http.Server
	transport *http.Transport
	forward   *httputil.ReverseProxy
	cancel    context.CancelFunc
}

var silent = log.New(io.Discard, "", 0) // A URL may hold a secret.

// StartProxy starts a proxy, which lets writes through if readOnly is nil. The caller must Close it.
func StartProxy(ctx context.Context, dial Dialer, readOnly *ReadOnly) (_ *Proxy, err error) {
	p := &Proxy{Password: rand.Text(), dial: dial, readOnly: readOnly}
	ctx, p.cancel = context.WithCancel(ctx)
	p.transport = &http.Transport{DialContext: dial, DisableCompression: true}
	p.forward = &httputil.ReverseProxy{
		Transport: p.transport, FlushInterval: -1, ErrorLog: silent,
		Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		// An error page of the proxy's own would be taken for the target's.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	p.Address, err = p.listen(ctx, func(w http.ResponseWriter, r *http.Request) { p.serve(ctx, w, r) })
	if p.SocketAddress = p.Address; err == nil && readOnly != nil && readOnly.isEncrypted() {
		p.SocketAddress, err = p.listen(ctx, readOnly.refuseSocket)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Proxy) listen(ctx context.Context, handler http.HandlerFunc) (address string, err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := &http.Server{
		ReadHeaderTimeout: time.Minute, ErrorLog: silent, Handler: handler, BaseContext: func(net.Listener) context.Context { return ctx },
	}
	p.servers = append(p.servers, server)
	go func() { _ = server.Serve(listener) }() // It returns when the proxy is closed.
	return listener.Addr().String(), nil
}

func (p *Proxy) serve(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	credential := "Basic " + base64.StdEncoding.EncodeToString([]byte(ProxyUser+":"+p.Password))
	switch {
	case subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(credential)) != 1:
		w.Header().Set("Proxy-Authenticate", `Basic realm="referee"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
	case r.Method == http.MethodConnect:
		p.tunnel(ctx, w, r.Host)
	case p.readOnly != nil && !p.readOnly.Admits(r.Method, r.URL, r.Header):
		panic(http.ErrAbortHandler)
	default:
		p.forward.ServeHTTP(w, r)
	}
}

// tunnel carries TLS or a WebSocket until either side or the proxy closes.
func (p *Proxy) tunnel(ctx context.Context, w http.ResponseWriter, address string) {
	target, err := p.dial(ctx, "tcp", address)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer target.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	if _, err := io.WriteString(client, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return
	}
	ctx, end := context.WithCancel(ctx)
	defer end()
	// However either direction ends, the tunnel is over.
	go func() {
		_ = p.send(target, buffered.Reader)
		end()
	}()
	go func() {
		_, _ = io.Copy(client, target)
		end()
	}()
	<-ctx.Done()
}

func (p *Proxy) send(target io.Writer, client *bufio.Reader) error {
	if p.readOnly != nil && !p.readOnly.isEncrypted() {
		return p.readOnly.carrySocket(target, client)
	}
	_, err := io.Copy(target, client)
	return err
}

// Close ends every connection, tunnels included.
func (p *Proxy) Close() {
	p.cancel()
	for _, server := range p.servers {
		_ = server.Close() // Its only error is the listener's, which is of no more use.
	}
	p.transport.CloseIdleConnections()
}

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
