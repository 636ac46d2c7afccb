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
