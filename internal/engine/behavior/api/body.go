package api

import (
	"bytes"
	"cmp"
	"maps"
	"mime"
	"mime/multipart"
	"net/textproto"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// body is what a request sends.
type body struct {
	content   []byte
	mediaType string
	// fields is the same as a JSON value, where it has that form.
	fields any
	// file names the fixture that is its content, if any.
	file string
}

const jsonType = "application/json"

type bodyMaker func(*step.Scene) (body, error)

// readBody reads what follows a request's path: nothing, JSON, or a word for another form and its content.
func (d *driver) readBody(s *step.Scanner) bodyMaker {
	switch {
	case s.Done():
		return func(*step.Scene) (body, error) { return body{}, nil }
	case s.Take("raw"):
		template := s.Quoted()
		return func(scene *step.Scene) (body, error) {
			return body{content: []byte(scene.Fill(template)), mediaType: jsonType}, nil
		}
	case s.Take("file"):
		template := s.Text()
		return func(scene *step.Scene) (body, error) {
			name := scene.Fill(template)
			content, err := d.fixture(name)
			return body{content, cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream"), nil, name}, err
		}
	case s.Take("form"):
		return readForm(s, encodeForm)
	case s.Take("multipart"):
		return readForm(s, d.encodeParts)
	}
	template := s.JSON()
	return func(scene *step.Scene) (body, error) {
		return body{[]byte(scene.FillAs(template, step.InJSON)), jsonType, scene.FillJSON(template), ""}, nil
	}
}

func readForm(s *step.Scanner, encode func(map[string]any) (body, error)) bodyMaker {
	if !strings.HasPrefix(s.Peek(), "{") {
		s.Refuse("a form's fields are written as a JSON object")
	}
	template := s.JSON()
	return func(scene *step.Scene) (body, error) {
		fields, _ := scene.FillJSON(template).(map[string]any)
		return encode(fields)
	}
}

// formValues gives each item of a list as a value of its own.
func formValues(value any) (texts []string) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		texts = append(texts, step.Text(item))
	}
	return texts
}

func encodeForm(fields map[string]any) (body, error) {
	values := url.Values{}
	for name, value := range fields {
		values[name] = formValues(value)
	}
	return body{[]byte(values.Encode()), "application/x-www-form-urlencoded", fields, ""}, nil
}

// encodeParts takes a value that starts with @ for a file, as curl does.
func (d *driver) encodeParts(fields map[string]any) (body, error) {
	var out bytes.Buffer
	writer := multipart.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		for _, text := range formValues(fields[name]) {
			file, isFile := strings.CutPrefix(text, "@")
			if !isFile {
				_ = writer.WriteField(name, text) // Writing to memory does not fail.
				continue
			}
			content, err := d.fixture(file)
			if err != nil {
				return body{}, err
			}
			part, _ := writer.CreatePart(textproto.MIMEHeader{
				"Content-Disposition": {multipart.FileContentDisposition(name, path.Base(file))},
				"Content-Type":        {cmp.Or(mime.TypeByExtension(path.Ext(file)), "application/octet-stream")},
			})
			_, _ = part.Write(content)
		}
	}
	err := writer.Close()
	return body{out.Bytes(), writer.FormDataContentType(), fields, ""}, err
}

func (d *driver) fixture(name string) ([]byte, error) {
	root, err := os.OpenRoot(d.setting.Folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil, step.Block("there is no fixture %s; name it under the Target's allowed fixtures", name)
	}
	return root.ReadFile(name)
}
