//go:build !cgo

package version

// Lacks is a line that says what this build cannot check, or nothing.
const Lacks = "Built without cgo: it cannot read Java, JavaScript, Python, " +
	"Rust or TypeScript source, so the gate and trace checks that need it are BLOCKED.\n"
