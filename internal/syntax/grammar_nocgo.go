//go:build !cgo

package syntax

func (f *File) parseWithGrammar() {
	f.Unavailable = "this build of Referee was made without cgo, so it cannot read " + string(f.Language)
}
