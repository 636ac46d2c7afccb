//go:build !cgo

package version

// Lacks is a line that says what this build cannot check, or nothing.
const Lacks = "Built without cgo: it reads only Go source, so gate and trace checks that need another language's source are BLOCKED.\n"
