//go:build !cgo

package syntax

type tables struct{}

func (*Grammar) parse(file *File) {
	file.Unavailable = "this build of Referee was made without cgo, so it cannot check JavaScript, TypeScript, Python, Rust or Java; " +
		"use a build with cgo"
}
