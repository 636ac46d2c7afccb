package egress

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"time"
)

// Proxy is an HTTP proxy on loopback that reaches only what its Dialer does.
// It holds a program that dials for itself, such as a browser, to the rules.
type Proxy struct {
	// Address is its host and port.
	Address string

	dial      Dialer
	server    *http.Server
	transport *http.Transport
	cancel    context.CancelFunc
}

// StartProxy starts a proxy. The caller must Close it.
func StartProxy(ctx context.Context, dial Dialer) (*Proxy, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	p := &Proxy{Address: listener.Addr().String(), dial: dial, cancel: cancel, transport: &http.Transport{DialContext: dial, DisableCompression: true}}
	silent := log.New(io.Discard, "", 0) // A URL may hold a secret.
	forward := &httputil.ReverseProxy{
		Transport: p.transport, FlushInterval: -1, ErrorLog: silent,
		Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		// An error page of the proxy's own would be taken for the target's.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	p.server = &http.Server{
		ReadHeaderTimeout: time.Minute, ErrorLog: silent, BaseContext: func(net.Listener) context.Context { return ctx },
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodConnect {
				p.tunnel(ctx, w, r.Host)
			} else {
				forward.ServeHTTP(w, r)
			}
		}),
	}
	go func() { _ = p.server.Serve(listener) }() // It returns when the proxy is closed.
	return p, nil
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
	ctx, end := context.WithCancel(ctx)
	defer end()
	carry := func(to io.Writer, from io.Reader) {
		_, _ = io.Copy(to, from) // However it ends, the tunnel is over.
		end()
	}
	if _, err := io.WriteString(client, "HTTP/1.1 200 Connection established\r\n\r\n"); err == nil {
		go carry(target, buffered)
		go carry(client, target)
		<-ctx.Done()
	}
}

// Close ends every connection, tunnels included.
func (p *Proxy) Close() {
	p.cancel()
	_ = p.server.Close() // Its only error is the listener's, which is of no more use.
	p.transport.CloseIdleConnections()
}
