package shapes

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Served gives the types that a handler declares for what it takes and gives.
func Served(p *evaluate.Program, fn *outline.Function, site *outline.Expr) (b Bodies) {
	if fn == nil {
		return b
	}
	if fn.File.Language == syntax.Go {
		return Bodies{Decoded(p, fn), encoded(p, fn)}
	}
	var taken []*outline.Expr
	for _, param := range fn.Params {
		if isBody(p, param, fn.File.Language) {
			taken = append(taken, param.Type)
		}
	}
	for _, c := range fn.Casts {
		if c.Of.Kind == outline.Selector && c.Of.Text == "body" {
			taken = append(taken, c.Type)
		}
	}
	if len(taken) == 1 {
		b.Request = OfType(p, taken[0], 0)
	}
	if !p.WrapsReplies {
		b.Response = OfType(p, cmp.Or(site.Arg(-1, "response_model"), fn.Result), 0)
	}
	return b
}

func isBody(p *evaluate.Program, param *outline.Variable, language syntax.Language) bool {
	switch language {
	case syntax.Python:
		return len(param.Values) == 0 && p.First(param.Type, nil).Kind == outline.Declared
	case syntax.Rust:
		return param.Type.Name() == "Json"
	}
	mark := outline.Marked(param.Marks, "RequestBody", "Body")
	return mark != nil && len(mark.Items) == 0
}

// Decoded gives the one type into which a Go function reads JSON.
func Decoded(p *evaluate.Program, fn *outline.Function) *Shape {
	return onlyShape(p, fn, func(site *outline.Expr) bool {
		return text.OneOf(site.Name(), "ShouldBindJSON", "BindJSON", "ShouldBind", "Bind") ||
			site.Name() == "Decode" && site.Of.Of.Name() == "NewDecoder"
	})
}

// encoded gives the one type that a Go handler writes on success.
func encoded(p *evaluate.Program, fn *outline.Function) *Shape {
	return onlyShape(p, fn, func(site *outline.Expr) bool {
		if status := site.Arg(0); site.Name() == "JSON" && len(site.Items) == 2 {
			return text.OneOf(status.Name(), "StatusOK", "StatusCreated", "StatusAccepted") ||
				status.Kind == outline.Numeric && strings.HasPrefix(status.Text, "2")
		}
		return site.Name() == "Encode" && site.Of.Of.Name() == "NewEncoder"
	})
}

func onlyShape(p *evaluate.Program, fn *outline.Function, picks func(site *outline.Expr) bool) *Shape {
	var found []*outline.Expr
	for _, site := range fn.Calls {
		if len(site.Items) > 0 && picks(site) {
			found = append(found, site.Last())
		}
	}
	if len(found) != 1 {
		return nil
	}
	return OfType(p, p.First(found[0], nil).As, 0)
}
