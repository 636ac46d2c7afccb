package pins

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var operationPattern = lazy.Regexp(
	`^((?i)GET|PUT|POST|DELETE|PATCH|HEAD|OPTIONS) +(/(?:[\w.~:@$-]|/[\w.~:@$-]|/?\{[A-Za-z_][\w.-]*\})*/?)(?: +([A-Za-z_][\w.-]*))?$`)

// ParseOperation reads "METHOD /path", perhaps with an operationId after it.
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
	return &pb.PinnedOperation{Method: strings.ToUpper(parts[1]), Path: parts[2], OperationId: parts[3]}, nil
}

func isDots(segment string) bool { return segment == "." || segment == ".." }
