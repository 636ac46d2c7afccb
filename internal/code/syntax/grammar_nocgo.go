//go:build !cgo

package syntax

type tables struct{}

func (*Grammar) parse(file *File) {
	file.Unavailable = "this build of Referee was made without cgo, so it parses only Go; use a build with cgo"
}
