package script

import (
	"slices"

	"github.com/specreferee/referee/internal/engine/behavior/model"
)

// isSole tells a flag that only one item of a collection has, such as is_default or is_primary_email.
func (f Field) isSole() bool {
	words := slices.DeleteFunc(slices.Clone(model.WordsOf(f.Name)), func(word string) bool { return word == "is" })
	return (f.JSON == "true" || f.JSON == "false") && len(words) > 0 && len(words) <= 2 &&
		model.Mentions(words[0], "default", "primary", "preferred", "main", "current", "selected")
}

// passSoleFlags notes what a request did to such flags. The item that was last given one must have it. Any other may have lost it
// to that item, or been given it for being the first or the last one left.
func (s *Script) passSoleFlags(r *request) {
	if answer := s.Answer(); r.Op.Resource == nil || answer != nil && !answer.IsSuccess() {
		return
	}
	for i, f := range r.record {
		if !f.isSole() {
			continue
		}
		r.record[i].isUnsure = new(f.JSON == "false")
		if key := r.Op.Resource.Name + " " + f.Name; f.JSON == "true" {
			if earlier := s.soleFlags[key]; earlier != nil {
				*earlier = true
			}
			s.soleFlags[key] = r.record[i].isUnsure
		}
	}
}
