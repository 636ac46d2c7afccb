package script

import (
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// Attempt is TryCreate with chosen values, for an item that a probe can do without.
func (s *Script) Attempt(c Call) *Item {
	if t := s.troubles[c.Op]; t != nil && t.isStuck {
		return nil
	}
	return s.Create(attempt, c)
}

// Sample gives the JSON of a fresh, valid value for a field, even one that a call would leave out.
func (s *Script) Sample(op *model.Operation, name string, own *schema.Schema) string {
	return s.sample(want{request: &request{Call: Call{Op: op}}, label: s.Label("sample")}, name, own).JSON
}

// ValueOf gives a text with its placeholders filled in. It is empty while the clause is only planned.
func (s *Script) ValueOf(template string) string {
	if s.stage == nil {
		return ""
	}
	return s.stage.Fill(template)
}
