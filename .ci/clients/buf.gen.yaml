# Paths are relative to the project's root. The script "generate" installs the plugins.
version: v2
plugins:
  - local: work/clients/typescript/node_modules/.bin/protoc-gen-es
    out: work/clients/typescript/gen
    opt: [target=ts, import_extension=js]

  # gRPC ships its Python plugin only inside its own protoc, so the same call writes the stubs.
  - protoc_builtin: python
    protoc_path: [work/clients/python/venv/bin/python, -m, grpc_tools.protoc, --grpc_python_out=work/clients/python/gen]
    out: work/clients/python/gen
  - local: work/clients/python/venv/bin/protoc-gen-mypy
    out: work/clients/python/gen
    opt: quiet
  - local: work/clients/python/venv/bin/protoc-gen-mypy_grpc
    out: work/clients/python/gen
    opt: quiet

  - protoc_builtin: java
    protoc_path: work/clients/java/lib/protoc.exe
    out: work/clients/java/gen
  - local: work/clients/java/lib/protoc-gen-grpc-java.exe
    out: work/clients/java/gen
