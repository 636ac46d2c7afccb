package web

import (
	"cmp"
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/specreferee/referee/internal/engine/behavior/step"
)

func (d *driver) Action(s *step.Scanner) *step.Action {
	text, action := s.Peek(), &step.Action{Uses: step.Browser}
	var do step.Work
	switch {
	case s.Take("screenshot"):
		action.Do = d.readScreenshot(s)
		return action
	case s.Take("open"):
		path := s.Text()
		action.Repeatable, action.ReadsSource = true, sourceAt(strings.ToLower(string(path)))
		action.Do = d.act(text, func(ctx context.Context, scene *step.Scene) error { return d.open(ctx, scene.FillAs(path, step.InURL)) })
		return action
	case s.Take("reload"):
		action.Repeatable = true
		do = d.reload
	case s.Take("back", "go back"):
		do = d.back
	case s.Take("press"):
		stroke := readKeystroke(s)
		do = func(ctx context.Context, _ *step.Scene) error { return d.press(ctx, stroke) }
	default:
		if do = d.readElementAction(s); do == nil {
			return nil
		}
	}
	action.Do = d.act(text, d.onOpenPage(do))
	return action
}

// act notes what is done, does it, and lets the page take it in.
func (d *driver) act(text string, do step.Work) step.Work {
	return func(ctx context.Context, scene *step.Scene) error {
		return d.inTab(ctx, scene, func(ctx context.Context) error {
			scene.Note("%s", text)
			d.tab.traffic.acted()
			err := do(ctx, scene)
			d.pictured, d.tab.settled = false, false
			if err != nil {
				return err
			}
			return d.catchUp(ctx)
		})
	}
}

func sourceAt(path string) string {
	switch {
	case strings.Contains("/"+path+"/", "/.git/"):
		return "git history"
	case strings.HasPrefix(path, "view-source:"):
		return "the page's source"
	}
	return ""
}

func (d *driver) readScreenshot(s *step.Scanner) step.Work {
	var title step.Template
	if !s.Done() {
		title = s.Text()
	}
	return d.observe(func(ctx context.Context, scene *step.Scene) error {
		d.pictured = true
		return d.screenshot(ctx, scene, cmp.Or(scene.Fill(title), "The page during "+scene.Clause))
	})
}

func (d *driver) readElementAction(s *step.Scanner) step.Work {
	var q query
	do := d.click
	switch {
	case s.Take("click"):
		q = readQuery(s, query{Kind: clickable, Purpose: toPoint, clicks: 1})
	case s.Take("double-click", "double click"):
		q = readQuery(s, query{Kind: pointable, Purpose: toPoint, clicks: 2})
	case s.Take("hover over", "hover"):
		q = readQuery(s, query{Kind: pointable, Purpose: toPoint})
	case s.Take("check"):
		q = readQuery(s, query{Kind: box, Purpose: toPoint, clicks: 1, checked: true})
	case s.Take("uncheck"):
		q = readQuery(s, query{Kind: box, Purpose: toPoint, clicks: 1})
	case s.Take("fill"):
		q, do = readQuery(s, query{Kind: field, Purpose: toFill}), d.fill
		if !s.Take("with") {
			s.Refuse(`write fill "Label" with "text"`)
		}
		if q.Value = string(s.Text()); step.Template(q.Value).IsFixed() {
			d.learn(q.Name, q.Value) // The report quotes the contract even if this step is never reached.
		}
	case s.Take("select"):
		value := s.Text()
		if !s.Take("from") {
			s.Refuse(`write select "Option" from "Label"`)
		}
		q, do = readQuery(s, query{Kind: field, Purpose: toSelect, Value: string(value)}), d.choose
	default:
		return nil
	}
	return func(ctx context.Context, scene *step.Scene) error { return do(ctx, q.filled(scene)) }
}

func (d *driver) mouse(ctx context.Context, kind input.DispatchMouseEventType, at point, clicks int64) error {
	event := input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, ClickCount: clicks}
	if clicks > 0 {
		event.Button = "left"
	}
	_, err := send(ctx, d, input.DispatchMouseEvent, event)
	return err
}

// click moves the pointer to an element, and clicks it a number of times. A box that is already as wanted is left alone.
func (d *driver) click(ctx context.Context, q query) error {
	found, err := d.await(ctx, q)
	if err != nil || q.Kind == box && found.Checked == q.checked {
		return err
	}
	return d.clickAt(ctx, *found.Point, q.clicks)
}

func (d *driver) clickAt(ctx context.Context, at point, times int64) (err error) {
	for count := int64(1); count <= times && err == nil; count++ {
		if err = d.mouse(ctx, input.DispatchMouseEventTypeMousePressed, at, count); err == nil {
			err = d.mouse(ctx, input.DispatchMouseEventTypeMouseReleased, at, count)
		}
	}
	return err
}

func (d *driver) fill(ctx context.Context, q query) error {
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
func (d *driver) choose(ctx context.Context, q query) error {
	found, err := d.await(ctx, q)
	if err != nil || found.Done {
		return err
	}
	if err := d.clickAt(ctx, *found.Point, 1); err != nil {
		return err
	}
	if err := d.catchUp(ctx); err != nil {
		return err
	}
	return d.click(ctx, query{Kind: pointable, Name: q.Value, Purpose: toPoint, clicks: 1})
}

type keystroke struct {
	key       rune
	modifiers kb.Modifier
}

// readKeystroke reads Enter, a or Control+Shift+K.
func readKeystroke(s *step.Scanner) (stroke keystroke) {
	written := strings.Trim(s.Word(), `"`)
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
		return stroke
	}
	for code, key := range kb.Keys {
		// Keys such as Save and Close are on no usual keyboard, and the step means a button.
		isUsual := string(code) < kb.Clear || strings.Trim(key.Key, "0123456789") == "F"
		if isUsual && strings.EqualFold(key.Key, name) {
			stroke.key = max(stroke.key, code)
		}
	}
	if stroke.key == 0 {
		s.Refuse("%q is no key such as Enter, Tab, Escape, ArrowDown or Control+A; to press a button, write click", written)
	}
	return stroke
}

func (d *driver) press(ctx context.Context, stroke keystroke) error {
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
