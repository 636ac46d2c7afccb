// Package bench times the built program beside other contract validators. `make bench` prepares and runs it.
package bench
