# The tests run five toolchains, which takes long on a small machine.
timeout: 40m
# `make dist-check` runs it, in a build without cgo.
exclude: [internal/engine/gate/nocgo_test.go]
