package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/refusal"
)

// door is the one handler of the port. It judges a request by its headers, so
// the body of a stranger's is never read, and sends it on to gRPC or the gateway.
type door struct {
	tokenDigest [sha256.Size]byte
	grpc        *grpc.Server
	gateway     *runtime.ServeMux
	// turnAway answers every gRPC call with the refusal of its token.
	turnAway *grpc.Server
}

var (
	errToken = refusal.At(pb.RefusalReason_REFUSAL_REASON_TOKEN_INVALID, nil,
		"the bearer token is missing or wrong; send the server's REFEREE_TOKEN in the Authorization header")
	errOrigin      = refusal.At(pb.RefusalReason_REFUSAL_REASON_ORIGIN_FORBIDDEN, nil, "requests from web pages of another origin are not allowed")
	errContentType = refusal.At(pb.RefusalReason_REFUSAL_REASON_CONTENT_TYPE_UNSUPPORTED, nil, "the Content-Type must be application/json")
	errTooLarge    = refusal.At(refusal.LimitExceeded, nil, "the request is larger than the limit of %d MiB", MaxRequestBytes>>20)
)

func newDoor(ctx context.Context, service *Service, token string) (*door, error) {
	gateway := runtime.NewServeMux(
		// The zero options refuse unknown fields and write canonical JSON, unlike the gateway's defaults.
		runtime.WithMarshalerOption(runtime.MIMEWildcard, &runtime.JSONPb{UnmarshalOptions: protojson.UnmarshalOptions{}}),
		runtime.WithHealthzEndpoint(grpc_health_v1.NewHealthClient(service.Conn)),
		runtime.WithErrorHandler(writeError),
		runtime.WithOutgoingHeaderMatcher(func(string) (string, bool) { return "", false }),
	)
	err := errors.Join(
		pb.RegisterContractServiceHandler(ctx, gateway, service.Conn),
		pb.RegisterGateServiceHandler(ctx, gateway, service.Conn),
		pb.RegisterRunServiceHandler(ctx, gateway, service.Conn),
		pb.RegisterBehaviorServiceHandler(ctx, gateway, service.Conn),
	)
	return &door{
		tokenDigest: sha256.Sum256([]byte(token)),
		grpc:        service.grpc,
		gateway:     gateway,
		turnAway:    grpc.NewServer(grpc.UnknownServiceHandler(func(any, grpc.ServerStream) error { return refusalStatus(errToken).Err() })),
	}, err
}

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	isGRPC := r.ProtoMajor == 2 && strings.HasPrefix(r.Header.Get("Content-Type"), "application/grpc")
	isHealth := r.URL.Path == "/healthz" || strings.HasPrefix(r.URL.Path, "/grpc.health.v1.Health/")
	admitted := d.hasToken(r)
	limit := int64(MaxRequestBytes)
	if !admitted {
		limit = maxHealthRequestBytes
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)

	switch {
	case isForeign(r):
		d.refuse(w, r, http.StatusForbidden, errOrigin)
	case isGRPC && (admitted || isHealth):
		d.grpc.ServeHTTP(w, r)
	case isGRPC:
		r.Body = http.NoBody
		d.turnAway.ServeHTTP(w, r)
	case !admitted && !isHealth:
		d.refuse(w, r, http.StatusUnauthorized, errToken)
	case r.Method != http.MethodGet && !isJSON(r):
		d.refuse(w, r, http.StatusUnsupportedMediaType, errContentType)
	case r.ContentLength > limit:
		d.refuse(w, r, http.StatusRequestEntityTooLarge, errTooLarge)
	default:
		d.gateway.ServeHTTP(w, r)
	}
}

const maxHealthRequestBytes = 4 << 10

func (d *door) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	digest := sha256.Sum256([]byte(strings.TrimSpace(token)))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(digest[:], d.tokenDigest[:]) == 1
}

func isForeign(r *http.Request) bool {
	header := r.Header.Get("Origin")
	origin, err := url.Parse(header)
	return header != "" && (err != nil || !strings.EqualFold(origin.Host, r.Host))
}

func isJSON(r *http.Request) bool {
	mediaType, _, err := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return err == nil && mediaType == "application/json"
}

func (d *door) refuse(w http.ResponseWriter, r *http.Request, httpStatus int, refused *refusal.Error) {
	_, marshaler := runtime.MarshalerForRequest(d.gateway, r)
	err := &runtime.HTTPStatusError{HTTPStatus: httpStatus, Err: refusalStatus(refused).Err()}
	runtime.DefaultHTTPErrorHandler(r.Context(), d.gateway, marshaler, challenger{w}, r, err)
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
func writeError(ctx context.Context, mux *runtime.ServeMux, marshaler runtime.Marshaler, w http.ResponseWriter, r *http.Request, err error) {
	if cause := status.Convert(err); cause.Code() == codes.InvalidArgument && len(cause.Details()) == 0 {
		err = refusalStatus(refusal.At(refusal.RequestInvalid, nil, "the body is not a valid request: %s", cause.Message())).Err()
		var pastLimit *http.MaxBytesError
		if _, readErr := r.Body.Read(make([]byte, 1)); errors.As(readErr, &pastLimit) {
			err = &runtime.HTTPStatusError{HTTPStatus: http.StatusRequestEntityTooLarge, Err: refusalStatus(errTooLarge).Err()}
		}
	}
	runtime.DefaultHTTPErrorHandler(ctx, mux, marshaler, w, r, err)
}
