// Package version names this release.
package version

// Number is the release that reports and --version give.
const Number = "0.2.0"
