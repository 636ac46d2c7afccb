//go:build !linux

package proc

import "os/exec"

// startKept needs no keeper on Windows, where a job holds every descendant. Other systems offer no means for one.
func startKept(child *exec.Cmd) (*leader, error) { return startPlain(child) }
