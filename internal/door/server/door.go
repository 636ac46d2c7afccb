package server

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/service"
)

// door is the one handler of the port. It judges a request by its headers, so
// the body of a stranger's is never read, and sends it on to gRPC or the gateway.
type door struct {
	tokens    keyring
	observer  observer
	keepAlive time.Duration
	grpc      *grpc.Server
	gateway   *runtime.ServeMux
	// turnAway answers every gRPC call with the refusal in its context.
	turnAway *grpc.Server
}

var (
	errToken = refusal.At(pb.RefusalReason_REFUSAL_REASON_TOKEN_INVALID, nil,
		"the bearer token is missing or wrong; send the server's REFEREE_TOKEN in the Authorization header")
	errOrigin = refusal.At(pb.RefusalReason_REFUSAL_REASON_ORIGIN_FORBIDDEN,
		nil, "requests from web pages of another origin are not allowed")
	errContentType = refusal.At(pb.RefusalReason_REFUSAL_REASON_CONTENT_TYPE_UNSUPPORTED, nil, "the Content-Type must be application/json")
	errEncoding    = refusal.At(pb.RefusalReason_REFUSAL_REASON_CONTENT_TYPE_UNSUPPORTED,
		nil, "the body must not be compressed; send it with no Content-Encoding")
)

type refusalKey struct{}

func answerWithRefusal(_ any, stream grpc.ServerStream) error {
	return stream.Context().Value(refusalKey{}).(error)
}

func newDoor(ctx context.Context, local *Local, tokens keyring, seen observer, keepAlive time.Duration) (*door, error) {
	gateway := runtime.NewServeMux(
		// The zero options refuse unknown fields and write canonical JSON, unlike the gateway's defaults.
		runtime.WithMarshalerOption(runtime.MIMEWildcard, &runtime.JSONPb{}),
		runtime.WithHealthEndpointAt(grpc_health_v1.NewHealthClient(local.Conn), "/readyz"),
		runtime.WithErrorHandler(writeError),
		runtime.WithForwardResponseOption(announce),
		// Authorization is forwarded whatever this says.
		runtime.WithIncomingHeaderMatcher(func(string) (string, bool) { return "", false }),
		runtime.WithOutgoingHeaderMatcher(func(name string) (string, bool) { return name, name == RunIDHeader }),
	)
	err := registerREST(ctx, gateway, local.Conn)
	turnAway := grpc.NewServer(grpc.UnknownServiceHandler(answerWithRefusal))
	return &door{tokens: tokens, observer: seen, keepAlive: keepAlive, grpc: local.grpc, gateway: gateway, turnAway: turnAway}, err
}

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	isGRPC := r.ProtoMajor == 2 && strings.HasPrefix(r.Header.Get("Content-Type"), "application/grpc")
	isHealth := r.URL.Path == "/healthz" || r.URL.Path == "/readyz" || isHealthMethod(r.URL.Path)
	token, limit := d.tokens.find(r.Header.Get("Authorization")), int64(maxHealthRequestBytes)
	if token != nil {
		limit = MaxRequestBytes
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	refuse := func(httpStatus int, refused error) { d.refuse(w, r, token, httpStatus, refused) }

	switch {
	case isForeign(r):
		refuse(http.StatusForbidden, errOrigin)
	case isGRPC && token == nil && !isHealth:
		d.refuseGRPC(w, r, nil, errToken)
	case isGRPC && strings.HasPrefix(r.URL.Path, "/referee.") && announcesTooMuch(r):
		d.refuseGRPC(w, r, token, errTooLarge)
	case isGRPC:
		d.grpc.ServeHTTP(w, r)
	case r.Method == http.MethodGet && r.URL.Path == "/openapi.json": // It is the same for every server, so it is no secret.
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, pb.OpenAPI)
	case token == nil && !isHealth:
		refuse(http.StatusUnauthorized, errToken)
	case r.Method != http.MethodGet && r.ContentLength != 0 && !isJSON(r):
		refuse(http.StatusUnsupportedMediaType, errContentType)
	case r.ContentLength != 0 && !slices.Contains([]string{"", "identity"}, strings.ToLower(r.Header.Get("Content-Encoding"))):
		refuse(http.StatusUnsupportedMediaType, errEncoding)
	case r.ContentLength > limit:
		refuse(http.StatusRequestEntityTooLarge, errTooLarge)
	case r.URL.Path == "/healthz":
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"status":"SERVING"}`+"\n") // No one is there to tell.
	case r.URL.Path == "/metrics":
		if err := token.Require(service.ScopeRead); err != nil {
			refuse(http.StatusForbidden, err)
		} else {
			d.observer.metrics.page.ServeHTTP(w, r)
		}
	default:
		err := d.forward(w, r)
		switch _, isRefusal := errors.AsType[*refusal.Error](err); {
		case errors.Is(err, errTooLarge):
			refuse(http.StatusRequestEntityTooLarge, err)
		case isRefusal:
			refuse(http.StatusBadRequest, err)
		case err != nil:
			refuse(http.StatusInternalServerError, err)
		}
	}
}

const maxHealthRequestBytes = 4 << 10

// forward hands a request to the gateway, with what server-sent events add to it.
func (d *door) forward(w http.ResponseWriter, r *http.Request) error {
	isWatch := r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, ":watch")
	err := bufferBody(r)
	if last := r.Header.Get("Last-Event-ID"); err == nil && isWatch && last != "" {
		err = resumeAfter(last, r.URL)
	}
	if err != nil {
		return err
	}
	w = quietWriter{w}
	if acceptsEventStream(r) {
		sse := &sseWriter{ResponseWriter: w, isWatch: isWatch, keepAlive: d.keepAlive}
		defer sse.end()
		w = sse
	}
	d.gateway.ServeHTTP(w, r)
	return nil
}

// quietWriter hides from the gateway that its caller has left, which it would print
// outside the log. The request's context ends then, and the call with it.
type quietWriter struct{ http.ResponseWriter }

func (q quietWriter) Write(data []byte) (int, error) {
	_, _ = q.ResponseWriter.Write(data)
	return len(data), nil
}

func (q quietWriter) Flush() { _ = http.NewResponseController(q.ResponseWriter).Flush() }

func isForeign(r *http.Request) bool {
	header := r.Header.Get("Origin")
	origin, err := url.Parse(header)
	return header != "" && (err != nil || !strings.EqualFold(origin.Host, r.Host))
}

func isJSON(r *http.Request) bool {
	mediaType, _, err := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return err == nil && mediaType == "application/json"
}

func (d *door) refuse(w http.ResponseWriter, r *http.Request, token *Token, httpStatus int, refused error) {
	_, marshaler := runtime.MarshalerForRequest(d.gateway, r)
	err := &runtime.HTTPStatusError{HTTPStatus: httpStatus, Err: errorMapper{d.observer.log}.toStatus(refused)}
	d.observer.turnedAway(token, err.Err)
	runtime.DefaultHTTPErrorHandler(r.Context(), d.gateway, marshaler, challenger{w}, r, err)
}

func (d *door) refuseGRPC(w http.ResponseWriter, r *http.Request, token *Token, refused *refusal.Error) {
	err := refusalStatus(refused).Err()
	d.observer.turnedAway(token, err)
	r.Body = http.NoBody
	d.turnAway.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), refusalKey{}, err)))
}

// challenger puts a proper challenge in place of the message that the gateway
// writes into WWW-Authenticate.
type challenger struct{ http.ResponseWriter }

func (c challenger) WriteHeader(httpStatus int) {
	if httpStatus == http.StatusUnauthorized {
		c.Header().Set("WWW-Authenticate", "Bearer")
	}
	c.ResponseWriter.WriteHeader(httpStatus)
}

// writeError gives the gateway's own refusals, of bodies that it cannot decode, a reason too.
func writeError(
	ctx context.Context, mux *runtime.ServeMux, marshaler runtime.Marshaler, w http.ResponseWriter, r *http.Request, err error,
) {
	if cause := status.Convert(err); cause.Code() == codes.InvalidArgument && len(cause.Details()) == 0 {
		err = refusalStatus(refusal.At(refusal.RequestInvalid, nil, "the body is not a valid request: %s", cause.Message())).Err()
	}
	runtime.DefaultHTTPErrorHandler(ctx, mux, marshaler, w, r, err)
}
