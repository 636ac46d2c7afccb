version: v2
plugins:
  - local: [go, tool, protoc-gen-go]
    out: gen
    opt: paths=source_relative
  - local: [go, tool, protoc-gen-go-grpc]
    out: gen
    opt: paths=source_relative
  - local: [go, tool, protoc-gen-grpc-gateway]
    out: gen
    opt:
      - paths=source_relative
      - grpc_api_configuration=proto/http.yaml
  - local: [go, run, ./internal/dev/referee-apidoc]
    out: gen
    strategy: all
