//go:build cgo

package version

// Lacks is a line that says what this build cannot check, or nothing.
const Lacks = ""
