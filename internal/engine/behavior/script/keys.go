package script

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// keyFields names the field that fills each key of a resource: as the run has found, or else as the document suggests.
func (s *Script) keyFields(r *model.Resource) []string {
	if r.KeyFields != nil {
		return r.KeyFields
	}
	return lists.Map(r.Keys, func(key model.Slot) string { return cmp.Or(r.Links[key.Name], key.Name) })
}

// IDField names the field in which an operation's reply has an item's key, if it documents or has shown one.
func (s *Script) IDField(r *model.Resource, op *model.Operation) string {
	names := s.keyFields(r)
	if len(names) > 1 || op == nil {
		return ""
	}
	if r.KeyFields == nil {
		names = append(names, "id", "_id", "uuid")
	}
	return lists.Find(names, func(name string) bool {
		return model.RecordIn(op.Response, name) != nil || op.Seen.Record()[name] != nil
	})
}

// saveKeys keeps what names an item, from the answer that made or listed it.
func (s *Script) saveKeys(it *Item, subject string) {
	r, answer := it.Resource, s.Answer()
	if r.KeyFields == nil && r.Keys != nil && answer.IsSuccess() && (it.IsOwn || len(answer.Items()) > 0) {
		s.findKeys(it, subject)
	}
	fields := s.keyFields(r)
	if fields == nil && (!it.IsOwn || s.IDField(r, r.Create) != "") {
		fields = []string{"id"}
	}
	for i, field := range fields {
		name := it.label + strings.Repeat("_key", i)
		save := fmt.Sprintf("save %s = %s %s", name, subject, Literal(field))
		if answer.IsSuccess() && it.IsOwn {
			if _, isNamed := s.stage.Try(save); !isNamed {
				s.leaves(it, "its answer names no "+field)
			}
		}
		s.Say("%s", save)
		it.Keys, it.ID = append(it.Keys, "{{"+name+"}}"), "{{"+name+"}}"
	}
	if id := answer.Record()["id"]; id != nil && r.KeyFields != nil && r.KeyFields[len(r.KeyFields)-1] != "id" {
		s.Say(`save %s_id = %s "id"`, it.label, subject)
		it.ID = "{{" + it.label + "_id}}"
	}
}

// findKeys tries the fields of an answer as an item's keys, until a read by them gives that item.
func (s *Script) findKeys(it *Item, subject string) {
	const most = 8
	r, record := it.Resource, s.Answer().Record()
	guesses := [][]string{nil}
	for _, key := range r.Keys {
		fields := keyCandidates(r, key, record, it.Fields)
		guesses = lists.FlatMap(guesses, func(before []string) [][]string {
			return lists.Map(fields, func(field string) []string { return append(slices.Clone(before), field) })
		})
	}
	if r.KeyFields = guesses[0]; r.Read == nil || r.Read.IsExcluded {
		return
	}
	trial := *it
	trial.Keys = lists.Map(r.Keys, func(key model.Slot) string { return fmt.Sprintf("{{trial_%d}}", key.Key) })
	inUse, read := maps.Clone(s.inUse), &request{Call: Call{Op: r.Read, Item: &trial}}
	answer := s.Answer()
	address := s.locate(read)
	if s.inUse = inUse; s.Answer() == nil || s.Answer().Text != answer.Text {
		s.giveUp("%s needs more than the item that it reads", r.Read.Route())
		return
	}
	isSeen := !it.IsOwn || r.Create.Documents("202")
	for _, guess := range guesses[:min(len(guesses), most)] {
		var steps []string
		for i, field := range guess {
			steps = append(steps, fmt.Sprintf("save trial_%d = %s %s", i, subject, Literal(field)))
		}
		steps = slices.Concat(steps, read.headers, []string{"GET " + address, "require success"})
		if mark := it.Shown(r.Read).fresh(); len(mark) > 0 {
			steps = append(steps, "require body holds "+mark.Object())
		}
		got, isIt := s.stage.Try(steps...)
		if isSeen = isSeen || got != nil && got.Status != http.StatusNotFound; isIt {
			r.KeyFields = guess
			return
		}
	}
	// A key with slashes in it may have to be cut or escaped in a way that the document does not give.
	r.HasOddKeys = slices.ContainsFunc(r.KeyFields, func(field string) bool { return strings.Contains(step.Text(record[field]), "/") })
	if !isSeen {
		s.leaves(it, "no field of its answer finds it again, if it was stored at all")
	}
}

// keyCandidates lists the fields that may fill a path parameter, the likeliest first.
func keyCandidates(r *model.Resource, key model.Slot, record map[string]any, sent Fields) []string {
	words := model.WordsOf(key.Name)
	names, ids := []string{"slug", "name", "username", "login", "key", "code", "number", "index", "title", "sha", "path"},
		[]string{"id", "uuid", "_id"}
	likely := slices.Concat(names, ids, sent.fresh().Names())
	if words.EndIn("id", "uuid", "pk") || key.Schema.Format == "uuid" ||
		key.Schema.Type == "integer" && !words.EndIn("index", "number", "no") {
		likely = slices.Concat(ids, names)
	}
	likely = append(likely, lists.Filter(slices.Sorted(maps.Keys(record)), func(name string) bool { // A rule_name, for {name}.
		return model.EndsIn(name, words[max(len(words)-1, 0):]...) && sent.Get(name) != ""
	})...)
	if _, isObject := record[key.Name].(map[string]any); isObject { // An owner in the answer, for {owner} in the path.
		likely = lists.Prefixed(key.Name+".", likely)
	}
	fields := lists.Filter(slices.Concat([]string{key.Name}, words[max(len(words)-1, 0):], likely), func(name string) bool {
		outer, inner, isNested := strings.Cut(name, ".")
		value := record[outer]
		if object, _ := value.(map[string]any); isNested {
			value = object[inner]
		}
		_, isNumber := step.Number(value)
		word, _ := value.(string)
		return isNumber || word != "" && key.Schema.Type != "integer" || name == key.Name && name != "id" && sent.Get(name) != ""
	})
	if link := r.Links[key.Name]; link != "" {
		fields = slices.Insert(fields, 0, link)
	}
	return slices.Compact(append(fields, key.Name))
}

// Unknown gives an item beside another, with an id of the right form that nothing has.
func (s *Script) Unknown(like *Item) *Item {
	it, keys := *like, like.Resource.Keys
	if len(it.Keys) > 0 && len(keys) > 0 {
		it.Keys = append(slices.Clone(it.Keys[:len(it.Keys)-1]), s.unissued(keys[len(keys)-1].Schema, "unknown", false))
	}
	it.IsOwn, it.isProven, it.removal = true, true, nil
	return &it
}

func (s *Script) unissued(own *schema.Schema, label string, isName bool) string {
	switch isNumber := own.Type == "integer" || own.Type == "number"; {
	case isNumber && own.Maximum != nil && *own.Maximum < 1e9:
		return Literal(int(*own.Maximum) - 1)
	case isNumber:
		return "{{number." + label + ":9}}"
	case own.Pattern != "" || own.Format != "" || own.MaxLength > 0 || isName:
		fresh := *own
		fresh.Example = nil
		return s.text(want{label: label}, "", &fresh)
	}
	return `"{{uuid.` + label + `}}"`
}

// savable quotes a bare number, which a save step does not take.
func savable(json string) string {
	if strings.HasPrefix(json, `"`) || strings.HasPrefix(json, "{{") {
		return json
	}
	return `"` + json + `"`
}
