package parity

// value is an expression followed as far as the code base tells. What a library
// does stays as it is written: a selector or call whose origin is known.
type value struct {
	*expr
	env *frame
	// origin is the receiver of a selector or method, or the callee of a call.
	origin *value
	// as is the declared type.
	as *expr
	// unsure says that it is one of several assigned, which may never be used.
	unsure bool
}

// frame binds a function's parameters to the arguments of one call.
type frame struct {
	fn            *function
	site          *expr
	this          *value
	caller, outer *frame
}

func (v value) isOpaque() bool {
	return v.kind == unknown || v.kind == selector || v.kind == invoke || v.kind == library || v.kind == parameter || v.kind == generic
}

// unbound gives the parameter from which a value comes, where no call has bound it.
func (v value) unbound() *variable {
	switch {
	case v.kind == parameter:
		return v.variable
	case v.origin != nil && (v.kind == selector || v.kind == invoke):
		return v.origin.unbound()
	}
	return nil
}

// made gives the library function whose result a value is, or "".
func (v value) made() string {
	if v.kind == invoke && v.origin.kind == library {
		return v.origin.text
	}
	return ""
}
