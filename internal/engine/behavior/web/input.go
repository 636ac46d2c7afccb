package web

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
)

func (d *Driver) mouse(ctx context.Context, kind input.DispatchMouseEventType, at point, clicks int64) error {
	event := input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, ClickCount: clicks}
	if clicks > 0 {
		event.Button = "left"
	}
	_, err := send(ctx, d, input.DispatchMouseEvent, event)
	return err
}

// click moves the pointer to an element, and clicks it a number of times.
func (d *Driver) click(ctx context.Context, q query, times int64) error {
	found, err := d.await(ctx, q)
	if err != nil {
		return err
	}
	return d.clickAt(ctx, *found.Point, times)
}

func (d *Driver) clickAt(ctx context.Context, at point, times int64) (err error) {
	for count := int64(1); count <= times && err == nil; count++ {
		if err = d.mouse(ctx, input.DispatchMouseEventTypeMousePressed, at, count); err == nil {
			err = d.mouse(ctx, input.DispatchMouseEventTypeMouseReleased, at, count)
		}
	}
	return err
}

func (d *Driver) check(ctx context.Context, q query, wanted bool) error {
	found, err := d.await(ctx, q)
	if err != nil || found.Checked == wanted {
		return err
	}
	return d.clickAt(ctx, *found.Point, 1)
}

func (d *Driver) fill(ctx context.Context, q query) error {
	found, err := d.await(ctx, q)
	if found.Password {
		d.learn("password", q.Value)
	}
	if err != nil || found.Done {
		return err
	}
	if q.Value == "" {
		return d.press(ctx, keystroke{key: '\b'})
	}
	// The last character is a keystroke, for pages that listen only to keys.
	text, last := q.Value, rune(q.Value[len(q.Value)-1])
	isKey := last < unicode.MaxASCII && unicode.IsPrint(last)
	if isKey {
		text = text[:len(text)-1]
	}
	if text != "" {
		_, err = send(ctx, d, input.InsertText, input.InsertTextParams{Text: text})
	}
	if err != nil || !isKey {
		return err
	}
	return d.press(ctx, keystroke{key: last})
}

// choose picks an option from a list, be it the browser's own or one that the page draws.
func (d *Driver) choose(ctx context.Context, q query) error {
	found, err := d.await(ctx, q)
	if err != nil || found.Done {
		return err
	}
	if err := cmp.Or(d.clickAt(ctx, *found.Point, 1), d.catchUp(ctx)); err != nil {
		return err
	}
	return d.click(ctx, query{Kind: pointable, Name: q.Value, Purpose: toPoint}, 1)
}

type keystroke struct {
	key       rune
	modifiers kb.Modifier
}

// readKeystroke reads Enter, a or Control+Shift+K.
func readKeystroke(written string) (stroke keystroke, err error) {
	modifiers := map[string]kb.Modifier{
		"ctrl": kb.ModifierCtrl, "control": kb.ModifierCtrl, "shift": kb.ModifierShift,
		"alt": kb.ModifierAlt, "meta": kb.ModifierMeta, "cmd": kb.ModifierMeta,
	}
	name := written
	for {
		first, rest, _ := strings.Cut(name, "+")
		if rest == "" || modifiers[strings.ToLower(first)] == 0 {
			break
		}
		stroke.modifiers, name = stroke.modifiers|modifiers[strings.ToLower(first)], rest
	}
	aliases := map[string]string{
		"space": " ", "enter": "\r", "return": "\r", "esc": "Escape", "up": "ArrowUp",
		"down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
	}
	if name = cmp.Or(aliases[strings.ToLower(name)], name); utf8.RuneCountInString(name) == 1 {
		if stroke.key, _ = utf8.DecodeRuneInString(name); stroke.modifiers&^kb.ModifierShift != 0 {
			stroke.key = unicode.ToLower(stroke.key)
		}
		return stroke, nil
	}
	for code, key := range kb.Keys {
		// Keys such as Save and Close are on no usual keyboard, and the step means a button.
		isUsual := string(code) < kb.Clear || strings.Trim(key.Key, "0123456789") == "F"
		if isUsual && strings.EqualFold(key.Key, name) {
			stroke.key = max(stroke.key, code)
		}
	}
	if stroke.key == 0 {
		return stroke, fmt.Errorf("%q is no key such as Enter, Tab, Escape, ArrowDown or Control+A; to press a button, write click", written)
	}
	return stroke, nil
}

func (d *Driver) press(ctx context.Context, stroke keystroke) error {
	events := kb.Encode(stroke.key)
	down, up := events[0], events[len(events)-1]
	// Text that comes with the key going down is held back if the page prevents that, as it is for a real key.
	if len(events) > 2 && stroke.modifiers&^kb.ModifierShift == 0 {
		down.Text, down.UnmodifiedText = events[1].Text, events[1].UnmodifiedText
	}
	for _, event := range []*input.DispatchKeyEventParams{down, up} {
		event.Modifiers |= int64(stroke.modifiers)
		if _, err := send(ctx, d, input.DispatchKeyEvent, *event); err != nil {
			return err
		}
	}
	return nil
}
