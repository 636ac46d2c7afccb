package web

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/page"

	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// piece is some text and where it is drawn.
type piece struct {
	Text  string
	Boxes []struct{ X, Y, Width, Height float64 }
	// Names holds the type and the names of a field.
	Names []string
}

// screenshot adds a picture of the window. Secrets are painted over in the picture, so the page is left as it is.
func (d *Driver) screenshot(ctx context.Context, scene *step.Scene, title string) error {
	const attempts = 5
	d.learnSecrets(ctx)
	before, err := d.drawnText(ctx)
	if err != nil {
		return err
	}
	for range attempts {
		taken, err := send(ctx, d, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
		if err != nil {
			return err
		}
		after, err := d.drawnText(ctx)
		if err != nil {
			return err
		}
		s := shot{png: taken.Data, before: before, after: after, secrets: d.setting.Secrets}
		if _, err := s.areas(); err == nil {
			scene.Pictures = append(scene.Pictures, step.Picture{Title: title, Masked: s.masked})
			return nil
		}
		before = after
	}
	scene.Note("no screenshot was kept: %v", errMoving)
	return nil
}

var errMoving = errors.New("a secret on the page did not stop moving")

// shot is a picture as it was taken, with the text that the page drew just before and after.
type shot struct {
	png           []byte
	before, after [][]piece
	secrets       *redact.Secrets
}

// areas gives the places of the secrets that are known so far.
func (s shot) areas() ([]image.Rectangle, error) {
	areas := secretAreas(s.after, s.secrets)
	if !slices.Equal(areas, secretAreas(s.before, s.secrets)) {
		return nil, errMoving
	}
	return areas, nil
}

func (s shot) masked() ([]byte, error) {
	areas, err := s.areas()
	if err != nil {
		return nil, err
	}
	return paintOver(s.png, areas)
}

func (d *Driver) drawnText(ctx context.Context) ([][]piece, error) {
	runs, err := call[[][]piece](ctx, d, "drawn", nil)
	for _, run := range runs {
		d.learnTokens(textOf(run))
	}
	return runs, err
}

func textOf(run []piece) string {
	var text strings.Builder
	for _, p := range run {
		text.WriteString(p.Text)
	}
	return text.String()
}

func secretAreas(runs [][]piece, secrets *redact.Secrets) (areas []image.Rectangle) {
	const margin = 2
	for _, run := range runs {
		text := textOf(run)
		from, to := difference(text, secrets.Text(text))
		for _, p := range run {
			isSecret := from < to && from < len(p.Text) && to > 0 || p.Text != "" && slices.ContainsFunc(p.Names, isSecretName)
			if from, to = from-len(p.Text), to-len(p.Text); !isSecret {
				continue
			}
			for _, b := range p.Boxes {
				areas = append(areas, image.Rect(int(b.X), int(b.Y), int(math.Ceil(b.X+b.Width)), int(math.Ceil(b.Y+b.Height))).Inset(-margin))
			}
		}
	}
	return areas
}

// difference gives the span of a text that masking changed.
func difference(text, masked string) (from, to int) {
	for from < min(len(text), len(masked)) && text[from] == masked[from] {
		from++
	}
	to = len(text)
	for end := len(masked); to > from && end > from && text[to-1] == masked[end-1]; end-- {
		to--
	}
	return from, to
}

func paintOver(picture []byte, areas []image.Rectangle) ([]byte, error) {
	if len(areas) == 0 {
		return picture, nil
	}
	decoded, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(decoded.Bounds())
	draw.Draw(canvas, canvas.Bounds(), decoded, image.Point{}, draw.Src)
	for _, area := range areas {
		draw.Draw(canvas, area, image.NewUniform(color.Black), image.Point{}, draw.Src)
	}
	var out bytes.Buffer
	err = png.Encode(&out, canvas)
	return out.Bytes(), err
}
