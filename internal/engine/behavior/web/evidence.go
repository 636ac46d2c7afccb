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
	"unicode"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"

	"github.com/specreferee/referee/internal/base/lazy"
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
func (d *driver) screenshot(ctx context.Context, scene *step.Scene, title string) error {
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
		if _, err := secretsAtRest(before, after, d.setting.Secrets); err == nil {
			scene.Pictures = append(scene.Pictures, step.Picture{Title: title, Masked: func() ([]byte, error) {
				areas, err := secretsAtRest(before, after, d.setting.Secrets)
				if err != nil {
					return nil, err
				}
				return paintOver(taken.Data, areas)
			}})
			return nil
		}
		before = after
	}
	scene.Note("no screenshot was kept: %v", errMoving)
	return nil
}

var errMoving = errors.New("a secret on the page did not stop moving")

// secretsAtRest gives the places of the secrets known so far, in the text that the page drew just before and after a picture.
func secretsAtRest(before, after [][]piece, secrets *redact.Secrets) ([]image.Rectangle, error) {
	areas := secretAreas(after, secrets)
	if !slices.Equal(areas, secretAreas(before, secrets)) {
		return nil, errMoving
	}
	return areas, nil
}

func (d *driver) drawnText(ctx context.Context) ([][]piece, error) {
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

// Masking shorter values would take common words out of the evidence.
const shortestSecret, shortestCookie = 4, 8

// learnSecrets makes known the browser's cookies, and the credentials in the page's storage and password fields.
func (d *driver) learnSecrets(ctx context.Context) {
	ctx, stop := context.WithTimeout(ctx, d.timeout())
	defer stop()
	// What cannot be read here cannot be read for a message or a screenshot either.
	jar, _ := chromedp.CallBrowser(ctx, storage.GetCookies, storage.GetCookiesParams{})
	for _, cookie := range jar.Cookies {
		d.learn(cookie.Name, cookie.Value)
		if len(cookie.Value) >= shortestCookie {
			d.setting.Secrets.Add(cookie.Value)
		}
	}
	entries, _ := call[[][2]string](ctx, d, "stored", nil)
	for _, entry := range entries {
		d.learn(entry[0], entry[1])
	}
}

// learn makes a value known if its name or its look says that it is secret. It looks inside JSON.
func (d *driver) learn(name string, value any) {
	step.EachLeaf(name, value, func(name string, leaf any) {
		text, _ := leaf.(string)
		if inner, isJSON := step.Decode(text); isJSON && strings.ContainsAny(text, `{["`) {
			d.learn(name, inner)
		} else if isSecretName(name) && len(text) >= shortestSecret {
			d.setting.Secrets.Add(text)
		} else {
			d.learnTokens(text)
		}
	})
}

func isSecretName(name string) bool {
	return redact.IsSecretName(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, name))
}

var longWord = lazy.Regexp(`[A-Za-z0-9]{20,}`)

// learnTokens makes known the long words in which letters and digits keep changing places, as they do in a random key.
func (d *driver) learnTokens(text string) {
	const fewestChanges = 4
	for _, word := range longWord().FindAllString(text, -1) {
		changes := 0
		for i := 1; i < len(word); i++ {
			if (word[i] <= '9') != (word[i-1] <= '9') {
				changes++
			}
		}
		if changes >= fewestChanges {
			d.setting.Secrets.Add(word)
		}
	}
}

// excerpt makes a page's text fit for evidence.
func (d *driver) excerpt(text string) string { return d.excerptOf(text, 600) }

func (d *driver) excerptOf(text string, limit int) string {
	d.learnTokens(text)
	return d.setting.Excerpt(text, limit)
}
