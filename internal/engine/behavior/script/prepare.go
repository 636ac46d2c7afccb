package script

import (
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// moveFirst gives the write that takes a request's item to a state which the refusal names, as in "only sent invoices can be paid".
func (m *mending) moveFirst(r *request, said refusal) (Call, bool) {
	op := r.Op
	if op.Subject == nil || op.IsSafe() || !r.MayPrepare && !op.Creates() || r.subject() == nil || !r.subject().IsOwn {
		return Call{}, false
	}
	for _, write := range slices.Concat(op.Subject.Actions, op.Subject.Updates) {
		if write == op || write.Body == nil || write.IsExcluded || slices.Contains(m.prepared, write) {
			continue
		}
		field := lists.Find(write.Body.Properties, func(p schema.Property) bool {
			return model.IsState(p.Name) && len(p.Enum) > 1 && !p.ReadOnly
		})
		if field.Schema == nil {
			continue
		}
		for _, member := range field.Enum[1:] { // A new item is in the first.
			if state, _ := member.(string); said.names(state) && m.isWritable(write) {
				return Call{Op: write, Item: r.subject(), With: Values{field.Name: Literal(state)}}, true
			}
		}
	}
	return Call{}, false
}

// namesState reports whether a refusal speaks of the state of the item that a request is about.
func namesState(op *model.Operation, said refusal) bool {
	if op.Subject == nil {
		return false
	}
	status := model.RecordIn(op.Subject.Read.Reply(), "status").Property("status")
	return status != nil && slices.ContainsFunc(status.Enum, func(member any) bool { return said.names(strings.Trim(Literal(member), `"`)) })
}

// preparation gives a write that may have to go first: that of the same path, or else another action on the item.
func (m *mending) preparation(r *request, status int, said refusal) *model.Operation {
	const most = 3
	op := r.Op
	isForState := status == http.StatusConflict || namesState(op, said)
	mayPrepare := r.MayPrepare || op.Creates() && namesState(op, said)
	if !mayPrepare || len(m.prepared) >= most || op.Subject == nil && !op.IsOnSelf || op.Creates() && !isForState {
		return nil
	}
	var options, final []*model.Operation
	if op.IsSafe() || op.Method == http.MethodDelete {
		options = append(options, m.Beside(op, http.MethodPut, http.MethodPost))
	}
	if op.Subject != nil && !op.IsSafe() && status != http.StatusNotFound && (r.record == nil || isForState) {
		for _, action := range op.Subject.Actions {
			switch {
			case action.Method == http.MethodDelete || action.Mentions("transfer"):
			case action.Mentions("cancel", "reject", "archive", "close", "refund"):
				final = append(final, action)
			default:
				options = append(options, action)
			}
		}
	}
	return lists.Find(append(options, final...), func(other *model.Operation) bool {
		return other != nil && other != op && !other.Creates() && !other.IsExcluded && !slices.Contains(m.prepared, other) && m.isWritable(other)
	})
}

// isFirstState reports whether a new item is likely to be in a state already.
func isFirstState(r *model.Resource, field string, state any) bool {
	shown := model.RecordIn(r.Read.Reply(), field).Property(field)
	return shown != nil && len(shown.Enum) > 0 && Literal(shown.Enum[0]) == Literal(state)
}
