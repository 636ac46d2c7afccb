package pins

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/yamltree"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// itemsOf takes a single value for a list of one.
func itemsOf(list *yamltree.Node) []*yamltree.Node {
	if list.IsNull() {
		return nil
	} else if list.IsList() {
		return list.Content
	}
	return []*yamltree.Node{list}
}

func (f *file) readOperations(list *yamltree.Node) (operations []*pb.PinnedOperation, err error) {
	for _, item := range itemsOf(list) {
		written := item.Text()
		if item.IsMap() {
			values, err := f.keys(item, "method", "path", "operationid", "statuses")
			if err != nil {
				return nil, err
			}
			written = values["method"].Text() + " " + values["path"].Text() + " " + values["operationid"].Text()
			for _, status := range itemsOf(values["statuses"]) {
				written += " " + cmp.Or(status.Value, "?")
			}
		}
		operation, err := ParseOperation(written)
		if err != nil && item == list && !strings.Contains(written, "/") {
			return nil, f.refuse(item, "%v, or a kind: endpoint or rule", err)
		} else if err != nil {
			return nil, f.refuse(item, "%v", err)
		}
		operations = append(operations, operation)
	}
	return operations, nil
}

var operationPattern = lazy.Regexp(
	`^((?i)GET|PUT|POST|DELETE|PATCH|HEAD|OPTIONS) +(/(?:[\w.~:@$-]|/[\w.~:@$-]|/?\{[A-Za-z_][\w.-]*\})*/?)` +
		`(?: +([A-Za-z_][\w.-]*))?((?: [2-5]\d\d)*)$`)

// ParseOperation reads "METHOD /path", perhaps with an operationId and statuses after it.
func ParseOperation(text string) (*pb.PinnedOperation, error) {
	const longest = 300
	text = strings.Join(strings.Fields(text), " ")
	parts := operationPattern().FindStringSubmatch(text[:min(len(text), longest)])
	if parts == nil || len(text) > longest || strings.Contains(parts[2], "//") || slices.ContainsFunc(strings.Split(parts[2], "/"), isDots) {
		return nil, fmt.Errorf("%.80q is no operation; write a method and a path, such as GET /orders/{id}", text)
	}
	if _, names := openapi.Template(parts[2]); len(english.Distinct(names)) < len(names) {
		return nil, errors.New(parts[2] + " has one parameter twice")
	}
	operation := &pb.PinnedOperation{Method: strings.ToUpper(parts[1]), Path: parts[2], OperationId: parts[3]}
	for word := range strings.FieldsSeq(parts[4]) {
		status, _ := strconv.ParseInt(word, 10, 32) // The pattern has matched three digits.
		operation.Statuses = append(operation.Statuses, int32(status))
	}
	slices.Sort(operation.Statuses)
	operation.Statuses = slices.Compact(operation.Statuses)
	return operation, nil
}

func isDots(segment string) bool { return segment == "." || segment == ".." }

// OperationLine writes an operation as ParseOperation reads it.
func OperationLine(operation *pb.PinnedOperation) string {
	line := strings.TrimSpace(operation.GetMethod() + " " + operation.GetPath() + " " + operation.GetOperationId())
	var statuses strings.Builder
	for _, status := range operation.GetStatuses() {
		fmt.Fprintf(&statuses, " %d", status)
	}
	return line + statuses.String()
}
