package checkout

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// hider gives a function that takes the worker's temporary paths out of a text:
// the checkout's become relative to Dir, and a scratch folder is $SCRATCH. A copy's become the original's.
func (c *Checkout) hider() func(string) string {
	if c.original != "" {
		return strings.NewReplacer(c.home.files, c.original).Replace
	}
	const separator = string(filepath.Separator)
	top, _ := filepath.Rel(c.Dir, c.home.files) // Both are absolute.
	outside, _ := filepath.Rel(c.Dir, c.home.dir)
	relative := strings.NewReplacer(c.Dir+separator, "", c.home.files, top, c.home.dir, outside)
	itself := regexp.MustCompile(regexp.QuoteMeta(c.Dir) + `([^\w./\\-]|$)`)
	scratch := regexp.MustCompile(`(` + regexp.QuoteMeta(filepath.Dir(c.home.dir)) +
		`|` + regexp.QuoteMeta(filepath.Clean(os.TempDir())) + `)[/\\]referee-(gate|run)-\d+`)
	return func(text string) string {
		return scratch.ReplaceAllLiteralString(relative.Replace(itself.ReplaceAllString(text, ".$1")), "$SCRATCH")
	}
}

// HideText takes the worker's temporary paths out of a text.
func (c *Checkout) HideText(text string) string { return c.hider()(text) }

// Hide gives a copy of a message without the worker's temporary paths.
func (c *Checkout) Hide(message proto.Message) proto.Message {
	message, hide := proto.Clone(message), c.hider()
	// The walk fails only if this function does.
	_ = protorange.Range(message.ProtoReflect(), func(at protopath.Values) error {
		last := at.Index(-1)
		var hidden protoreflect.Value
		switch value := last.Value.Interface().(type) {
		case string:
			hidden = protoreflect.ValueOfString(hide(value))
		case []byte:
			hidden = protoreflect.ValueOfBytes([]byte(hide(string(value))))
		default:
			return nil
		}
		switch holder := at.Index(-2).Value; last.Step.Kind() {
		case protopath.FieldAccessStep:
			holder.Message().Set(last.Step.FieldDescriptor(), hidden)
		case protopath.ListIndexStep:
			holder.List().Set(last.Step.ListIndex(), hidden)
		}
		return nil
	})
	return message
}
