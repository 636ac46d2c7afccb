// Package faults holds only tests and benchmarks. They run the real program as
// processes on loopback, and kill it, stall it and load it. They need Linux.
package faults
