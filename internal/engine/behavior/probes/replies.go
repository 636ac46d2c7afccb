package probes

import (
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// reply gives the schema of an operation's first successful response.
func (d *drafter) reply(op *operation) *schema.Schema {
	if op == nil {
		return nil
	}
	for status, response := range op.Get("responses").Pairs() {
		if strings.HasPrefix(status.Text(), "2") {
			_, body := d.Media(response)
			return d.Read(body)
		}
	}
	return nil
}

// recordIn finds, through a reply's envelopes, the schema with most of some fields. It is nil if none has any.
func recordIn(reply *schema.Schema, names []string) (best *schema.Schema) {
	const widest = 200
	wanted := map[string]bool{}
	for _, name := range names {
		wanted[name] = true
	}
	queue, most := []*schema.Schema{reply}, 0
	for i := 0; i < len(queue) && i < widest; i++ {
		if queue[i] == nil {
			continue
		}
		queue = append(queue, queue[i].Items)
		count := 0
		for _, property := range queue[i].Properties {
			if wanted[property.Name] {
				count++
			} else if property.Properties != nil || property.Items != nil {
				queue = append(queue, property.Schema)
			}
		}
		if count > most {
			best, most = queue[i], count
		}
	}
	return best
}

// referred finds the resource that a field such as authorId or tag_ids names.
func (d *drafter) referred(field string) (r *resource, isReference bool) {
	stem, isReference := referenceStem(field)
	if !isReference {
		return nil, false
	}
	for i := 0; i < len(stem) && r == nil; i++ {
		r = d.byStem[stem[i:]]
	}
	return r, true
}

func referenceStem(field string) (string, bool) {
	for _, ending := range []string{"Id", "ID", "_id", "-id", "Ids", "IDs", "_ids", "Uuid", "_uuid"} {
		if stem, found := strings.CutSuffix(field, ending); found && stem != "" {
			return text.Fold(stem), true
		}
	}
	return "", false
}
