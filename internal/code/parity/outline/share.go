package outline

// leaf is all that tells one plain name, or one unknown value, from another.
type leaf struct {
	kind     Kind
	text     string
	variable *Variable
}

// leaves holds one expression for each leaf of a file.
type leaves map[leaf]*Expr

// shareLeaves makes equal names one expression. They are half of an outline, and the outlines of all files are kept at once.
func (l *Builder) shareLeaves() {
	known := leaves{}
	for _, call := range l.Facts.Calls {
		known.shareParts(call)
	}
	for _, v := range l.variables {
		v.Type = known.share(v.Type)
		known.shareAll(v.Values)
	}
	for _, fn := range l.functions {
		fn.Result = known.share(fn.Result)
		known.shareAll(fn.Returns)
	}
}

func (known leaves) share(e *Expr) *Expr {
	switch {
	case e == nil, e.Kind == Invoke, e.Kind == Assigned: // Their parts are reached through the lists of calls and variables.
		return e
	case e.Kind != Named && e.Kind != Unknown || e.Key != "" || e.Decorates != nil:
		known.shareParts(e)
		return e
	}
	key := leaf{e.Kind, e.Text, e.Variable}
	if known[key] == nil {
		known[key] = e
	}
	return known[key]
}

func (known leaves) shareParts(e *Expr) {
	e.Of, e.Type = known.share(e.Of), known.share(e.Type)
	known.shareAll(e.Items)
}

func (known leaves) shareAll(items []*Expr) {
	for i, item := range items {
		items[i] = known.share(item)
	}
}
