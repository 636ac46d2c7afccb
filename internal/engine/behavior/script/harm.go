package script

import (
	"net/http"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/model"
)

// bulkActions names what acts on more than it is sent.
var bulkActions = strings.Fields("reset resetall resetdb purge clear clearall clearcache cleardb delete deleteall " +
	"deletion remove removeall removal revoke revocation wipe flush flushall flushdb truncate drop destroy " +
	"password passwords bulk batch import imports restore verify verification update")

const notOwn = "it would change what the probes did not create"

// Harm says why an operation must not be sent, or nothing if it may.
func (w *Writer) Harm(op *model.Operation) string { return w.harm(op, 0) }

func (w *Writer) harm(op *model.Operation, depth int) string {
	isSetting := op.Method == http.MethodPut || op.Method == http.MethodPatch
	switch {
	case w.Request.GetReadOnly() && !op.IsSafe():
		return "it may write, and the contract was written for a read-only run"
	case op.EndsSession() && !op.Creates() && !op.ActsOnOwn() && (!op.IsSignOut() || !w.HasUsers()):
		return "it would end the session or stop the target"
	case op.IsSafe():
		return ""
	case changesCaller(op) && !w.HasUsers():
		return "it would change the account behind the credential, and no new user can sign up"
	case len(op.Slots) > 0:
		return w.harmInPath(op, depth)
	case op.IsOnSelf, op.Creates(), op.IsSignIn(), op.IsSignUp(), op.IsSignOut(), isSetting && w.Request.GetDisposable():
		return ""
	case op.Method == http.MethodPost && op.Body != nil &&
		(!op.Mentions(bulkActions...) || len(op.Body.Properties) == 1 && op.Body.Property("email") != nil): // A fresh address is nobody's.
		return ""
	}
	return notOwn
}

// changesCaller tells a write to the signed-in user's account from one to an item that can be removed again.
func changesCaller(op *model.Operation) bool {
	r := op.Resource
	return op.IsOnSelf && !op.IsSafe() && (r == nil || r.Create == nil || r.Remove == nil)
}

func (w *Writer) harmInPath(op *model.Operation, depth int) string {
	isUnderOwn, isDisposable := op.IsOnSelf, w.Request.GetDisposable()
	if op.IsCalled("rename") && op.Subject != nil && len(op.Subject.Keys) > 0 && op.Subject.Keys[0].Schema.Type == "string" {
		return "it would change the name by which the run finds its item again"
	}
	for _, slot := range op.Slots {
		r := slot.Resource
		isTarget := op.IsItem() && r == op.Subject
		switch {
		case r != nil && r.Create == op:
			if r.Read == nil && !isUnderOwn && !isDisposable {
				return "nothing reads its path, so it could overwrite what is there"
			}
		case w.canMake(r, depth+1):
			isUnderOwn = true
		case isDisposable && (!isTarget || op.Method != http.MethodDelete) && (r == nil || r.Singular != "user" && r != w.Accounts):
		case isUnderOwn && (slot.IsGuess || slot.Schema.Type == "string" && slot.Schema.Example == nil && !w.isListedOnly(op, r)):
		case slot.Schema.Enum != nil && (isUnderOwn || op.Creates()):
		default:
			return notOwn
		}
	}
	return ""
}

// isListedOnly reports whether a slot would be filled from a listing, and not with a name that the operation's own PUT takes.
func (w *Writer) isListedOnly(op *model.Operation, r *model.Resource) bool {
	return r != nil && r.List != nil && w.Beside(op, http.MethodPut) == nil
}

// CanMake reports whether the run may create items of a resource, which may be nil.
func (w *Writer) CanMake(r *model.Resource) bool { return w.canMake(r, 0) }

func (w *Writer) canMake(r *model.Resource, depth int) bool {
	return r != nil && r.Create != nil && depth < maxDepth && w.harm(r.Create, depth) == ""
}
