package web

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/page"

	"github.com/specreferee/referee/internal/behavior/step"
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
	before, err := d.secretAreas(ctx)
	if err != nil {
		return err
	}
	for range attempts {
		shot, err := send(ctx, d, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
		if err != nil {
			return err
		}
		after, err := d.secretAreas(ctx)
		if err != nil {
			return err
		}
		if slices.Equal(before, after) {
			masked, err := paintOver(shot.Data, after)
			if err == nil {
				scene.Pictures = append(scene.Pictures, step.Picture{Title: title, PNG: masked})
			}
			return err
		}
		before = after
	}
	scene.Note("no screenshot was kept, since a secret on the page did not stop moving")
	return nil
}

func (d *Driver) secretAreas(ctx context.Context) (areas []image.Rectangle, err error) {
	const margin = 2
	runs, err := call[[][]piece](ctx, d, "drawn", nil)
	texts := make([]string, len(runs))
	for i, run := range runs {
		var text strings.Builder
		for _, p := range run {
			text.WriteString(p.Text)
		}
		texts[i] = text.String()
		d.learnTokens(texts[i])
	}
	for i, run := range runs {
		from, to := difference(texts[i], d.setting.Secrets.Text(texts[i]))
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
	return areas, err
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
