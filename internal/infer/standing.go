package infer

// Standing is what came of reading a requirement.
type Standing int

// The standings. Only Endpoint has routes.
const (
	// Unread is a requirement of which it is not known whether it needs an operation.
	Unread Standing = iota
	// Endpoint asks for operations.
	Endpoint
	// Rule was read, and needs no operation.
	Rule
	// PinnedRule needs no operation because a pin says so.
	PinnedRule
	// OutOfScope stands under a heading that puts it out of scope.
	OutOfScope
)

// Standing tells a requirement that needs no operation from one that could not be read. Reason has the cause in words.
func (r Reading) Standing() Standing {
	if len(r.Routes) > 0 {
		return Endpoint
	}
	switch r.Reason {
	case reasonLanguage, reasonRepeated:
		return Unread
	case reasonPinned:
		return PinnedRule
	case reasonScope:
		return OutOfScope
	}
	return Rule
}
