package api

import (
	"bytes"
	"context"
	"crypto/sha256"
	"image"
	"image/png"
	"os"
	"path"

	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// readBinary reads `binary FILE "text"`, which makes a file that no handling as text leaves whole. Each text gives other bytes.
func (d *driver) readBinary(s *step.Scanner) *step.Action {
	name, seed := s.Text(), s.Quoted()
	return &step.Action{Do: func(_ context.Context, scene *step.Scene) error {
		root, err := os.OpenRoot(d.setting.Folder)
		if err != nil {
			return err
		}
		defer root.Close()
		file := scene.Fill(name)
		if err := root.WriteFile(file, binaryContent(path.Ext(file), scene.Fill(seed)), 0o600); err != nil {
			return step.Block("the file %s cannot be written in the private folder", scene.Show(file))
		}
		return nil
	}}
}

func binaryContent(extension, seed string) []byte {
	const side = 32
	content := []byte("\x00\xff\r\n")
	for i := range 256 {
		content = append(content, byte(i))
	}
	for sum := sha256.Sum256([]byte(seed)); len(content) < side*side; sum = sha256.Sum256(sum[:]) {
		content = append(content, sum[:]...)
	}
	switch extension {
	case ".png":
		var out bytes.Buffer
		_ = png.Encode(&out, &image.Gray{Pix: content, Stride: side, Rect: image.Rect(0, 0, side, side)}) // Writing to memory does not fail.
		return out.Bytes()
	case ".pdf":
		return append(append([]byte("%PDF-1.4\n"), content...), "\n%%EOF\n"...)
	}
	return append(content, " \r\n"...)
}

// isFile checks that the last answer is a file, byte for byte.
func (d *driver) isFile(name step.Template) step.Work {
	return func(_ context.Context, scene *step.Scene) error {
		sent, err := d.fixture(scene.Fill(name))
		got := []byte(d.last.text)
		if err != nil || bytes.Equal(sent, got) {
			return err
		}
		at := 0
		for at < min(len(sent), len(got)) && sent[at] == got[at] {
			at++
		}
		return step.Fail("%s gave %d bytes for the %d of the file, and they differ from byte %d on", d.last, len(got), len(sent), at)
	}
}
