package generate

import (
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/infer/fields"
)

// readListing adds the parameters for the searching, filtering, sorting and paging that the words state.
func readListing(query *fields.Set, words english.Words) {
	filters := fields.Filters(words)
	for _, filter := range filters {
		query.Add(filter)
	}
	if len(filters) == 0 && words.Has("search", "searching", "searchable") {
		query.Add(fields.Named(english.Name{"q"}))
	}
	if english.List("sign.sorting").In(words) {
		sort := fields.Named(english.Name{"sort"})
		for _, key := range fields.SortKeys(words) {
			sort.Enum = append(sort.Enum, key.Key)
		}
		sort.Enum = english.Distinct(sort.Enum)
		if len(sort.Enum) == 1 {
			sort.Enum = nil // One key is an example, or the default.
		}
		query.Add(sort)
	}
	if !english.List("sign.paging").In(words) {
		return
	}
	start, size, first, one := english.Name{"page"}, english.Name{"page", "size"}, 1.0, 1.0
	if words.Has("offset", "offset-based") {
		start, size, first = english.Name{"offset"}, english.Name{"limit"}, 0
	}
	position := fields.Field{Key: start.Camel(), Name: start, Type: "integer", Min: &first}
	if words.Has("cursor", "cursor-based") {
		position, size = fields.Named(english.Name{"cursor"}), english.Name{"limit"}
	}
	query.Add(position)
	query.Add(fields.Field{Key: size.Camel(), Name: size, Type: "integer", Min: &one})
}

func (op *operation) addListing(parameters fields.Set) {
	if !op.Many {
		return
	}
	for _, field := range parameters.All {
		op.query.Add(*field)
	}
}

// typeFilters gives a filter the type of the field that it filters on. A filter on another entity takes its id.
func (job *featureJob) typeFilters(op *operation, entity *pb.Entity) {
	var typed fields.Set
	for _, filter := range op.query.All {
		if entity != nil {
			if field := job.fields[entity].Find(filter.Name); field != nil && field.Entity == nil && field.Type != "object" {
				filter.Type, filter.Format, filter.Enum = field.Type, field.Format, field.Enum
			}
		}
		if target := job.entities.Named(filter.Name); target != nil && target != entity && !slices.Contains(op.Query, filter.Key) {
			*filter = filter.AsID(job.fields[target])
		}
		if filter.Type == "object" {
			filter.Type = "string"
		}
		if !slices.Contains(op.Parameters(), filter.Key) {
			typed.Add(*filter)
		}
	}
	op.query = typed
}
