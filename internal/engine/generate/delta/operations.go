package delta

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/oasdiff/oasdiff/checker"
	"github.com/oasdiff/oasdiff/diff"
	"github.com/oasdiff/oasdiff/load"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/yamltree"
)

const (
	maxDetails = 5
	// uncompared is the detail of a change that may or may not break a client.
	uncompared = "the earlier contract could not be read, so this may be breaking"
)

// Operations gives the digests of a contract's operations, by operationId.
// Each covers the route, the operation and the schemas that it reaches.
func Operations(ctx context.Context, contract string) (Digests, error) {
	root, err := yamltree.Parse(ctx, "contract", contract)
	if err != nil || root == nil {
		return nil, err
	}
	d := digester{schemas: map[string]*yamltree.Node{}, known: Digests{}}
	for name, schema := range root.Get("components", "schemas").Pairs() {
		d.schemas["#/components/schemas/"+name.Text()] = schema
	}
	digests := Digests{}
	for path, item := range root.Get("paths").Pairs() {
		for method, operation := range item.Pairs() {
			if id := operation.Get("operationId").Text(); id != "" {
				digests[id] = d.digest(method.Text()+" "+path.Text(), operation)
			}
		}
	}
	return digests, ctx.Err()
}

// digester takes a schema's digest for a reference to it, so that each schema is read once.
type digester struct {
	schemas map[string]*yamltree.Node
	known   Digests
}

func (d digester) digest(name string, node *yamltree.Node) string {
	var text strings.Builder
	text.WriteString(name)
	d.flatten(node, &text)
	return Digest(text.String())
}

func (d digester) flatten(node *yamltree.Node, text *strings.Builder) {
	text.WriteString("(" + node.Text())
	for key, value := range node.Pairs() {
		text.WriteString(key.Text())
		if key.Text() == "$ref" {
			text.WriteString(d.referred(value.Text()))
		}
		d.flatten(value, text)
	}
	for _, item := range node.Items() {
		d.flatten(item, text)
	}
	text.WriteString(")")
}

func (d digester) referred(ref string) string {
	if _, begun := d.known[ref]; !begun {
		d.known[ref] = "" // A cycle ends here.
		d.known[ref] = d.digest("", d.schemas[ref])
	}
	return d.known[ref]
}

// explainOperations gives each changed operation what oasdiff says of it.
func explainOperations(ctx context.Context, changes []*pb.Change, before, after Run) ([]*pb.Change, error) {
	if !slices.ContainsFunc(changes, func(change *pb.Change) bool { return change.GetKind() == changed }) {
		return changes, nil
	}
	// oasdiff takes no context, so it is left behind when the caller gives up.
	done := make(chan map[string][]checker.Change, 1)
	go func() { done <- differences(before.Contract, after.Contract) }()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case found := <-done:
		for _, change := range changes {
			switch {
			case change.GetKind() != changed:
			case found == nil:
				change.Detail = uncompared
			default:
				change.Detail, change.Breaking = describe(found[change.GetName()])
			}
		}
		return changes, nil
	}
}

// differences gives oasdiff's changes by operationId, or nil if the contracts cannot be compared.
func differences(before, after string) (found map[string][]checker.Change) {
	// The earlier contract may have been edited into something that the libraries do not expect.
	defer func() {
		if recover() != nil {
			found = nil
		}
	}()
	var sides [2]*load.SpecInfo
	for i, text := range []string{before, after} {
		// The loader follows no reference to a file or an address unless it is told to.
		document, err := openapi3.NewLoader().LoadFromData([]byte(text))
		if err != nil || document.Paths.Len() == 0 {
			return nil
		}
		sides[i] = &load.SpecInfo{Source: load.NewSource("openapi.yaml"), Spec: document}
	}
	report, sources, err := diff.GetWithOperationsSourcesMap(diff.NewConfig(), sides[0], sides[1])
	if err != nil {
		return nil
	}
	found = map[string][]checker.Change{}
	config := checker.NewConfig(checker.GetAllChecks())
	for _, change := range checker.CheckBackwardCompatibilityUntilLevel(config, report, sources, checker.INFO) {
		found[change.GetOperationId()] = append(found[change.GetOperationId()], change)
	}
	return found
}

// describe puts what breaks first.
func describe(changes []checker.Change) (detail string, breaking bool) {
	localizer := checker.NewDefaultLocalizer()
	var breaks, others []string
	for _, change := range changes {
		if text := change.GetUncolorizedText(localizer); change.IsBreaking() {
			breaks = append(breaks, text)
		} else {
			others = append(others, text)
		}
	}
	slices.Sort(breaks)
	slices.Sort(others)
	return joinDetails(slices.Compact(append(breaks, others...))), len(breaks) > 0
}

func joinDetails(details []string) string {
	if len(details) > maxDetails {
		details = append(details[:maxDetails], fmt.Sprintf("and %d more", len(details)-maxDetails))
	}
	return strings.Join(details, "; ")
}
