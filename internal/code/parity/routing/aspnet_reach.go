package routing

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// isReached reports whether the application may come to a call. Without one in sight, any may be reached.
func (a *aspnet) isReached(site *outline.Expr) bool {
	return a.hosts == nil || a.isCalled(site.Func, map[*outline.Function]bool{})
}

// isCalled follows the calls of a method's name up to a start. A lambda runs with the method around it.
func (a *aspnet) isCalled(fn *outline.Function, seen map[*outline.Function]bool) bool {
	for fn != nil && fn.Receiver == nil {
		fn = fn.Outer
	}
	if fn == nil || a.handedOn[fn.Name] || fn.Extends == nil && a.isCalledUnseen(fn) {
		return true
	}
	if seen[fn] {
		return false
	}
	seen[fn] = true
	return slices.ContainsFunc(a.calls[fn.Name], func(site *outline.Expr) bool { return a.isCalled(site.Func, seen) })
}

// isCalledUnseen tells a method that the runtime, a library or reflection may call.
func (a *aspnet) isCalledUnseen(fn *outline.Function) bool {
	if fn.Name == "Main" || strings.HasPrefix(fn.Name, "Configure") && strings.Contains(fn.Receiver.Class.Name, "Startup") ||
		fn.Name == "Configure" || len(fn.Marks) > 0 || a.calls["GetMethod"] != nil || a.calls["GetMethods"] != nil {
		return true
	}
	isLibrary := func(base *outline.Expr) bool {
		if strings.Contains(base.Name(), "CarterModule") {
			return a.calls["MapCarter"] != nil
		}
		return a.Peek(base).Class == nil
	}
	return slices.ContainsFunc(lists.FlatMap(a.parts[fn.Receiver.Class.Name], a.Lineage), func(c *outline.Class) bool {
		return slices.ContainsFunc(c.Bases, isLibrary) ||
			slices.ContainsFunc(c.Marks, func(mark *outline.Expr) bool { return mark.Name() != "public" })
	})
}
