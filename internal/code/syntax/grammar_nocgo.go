//go:build !cgo

package syntax

func (f *File) parseWithGrammar() {
	f.Unavailable = "this build of Referee was made without cgo, so it cannot check JavaScript, TypeScript, Python, Rust or Java; use a build with cgo"
}
