package validate

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// reportSpelledRoutes holds a contract to each method and path that a requirement spells out, whatever its annotations claim.
func reportSpelledRoutes(pass *check.Pass, j *job) {
	var offered map[string][][]string
	reported := map[string]bool{}
	for _, reading := range j.readings {
		id := reading.GetId()
		if _, isListed := j.documented[ids.Key(id)]; !isListed && len(j.operationsNaming(id)) == 0 {
			continue // It is reported as having no operation at all.
		}
		for _, route := range reading.Routes {
			wanted := segmentsOf(route.Path)
			if !route.Spelled || route.Implied || route.Pinned || route.Confidence != infer.High || len(wanted) == 0 || reported[route.Key()] {
				continue
			}
			if offered == nil {
				offered = pathsByEnding(slices.Concat(j.contract.Operations, j.contract.Webhooks))
			}
			if slices.ContainsFunc(offered[endingOf(route.Method, wanted)], func(path []string) bool { return isSamePath(wanted, path) }) {
				continue
			}
			name := route.Method + " " + route.Path
			reported[route.Key()] = true
			pass.Report(operationMissing, &pb.Finding{
				Message:  fmt.Sprintf("The spec spells out %s for %s, and the contract has no such operation.", name, id),
				Remedy:   fmt.Sprintf("Add the operation, with x-fr-id: %s, or correct the requirement, or pin it to the right operation.", id),
				Subjects: []string{id, name}, Location: reading.GetLocation(),
			})
		}
	}
}

var (
	prefixSegment = lazy.Regexp(`^(?:api|v\d[\w.]*)$`)
	sampleID      = lazy.Regexp(`^(?:\d+|\w+[-_]\d+|[a-z]*\d{3,}\w*|[0-9a-f-]{32,})$`)
)

// segmentsOf leaves out "api" and versions, and gives {} for a parameter and for a sample value such as 42.
func segmentsOf(path string) (segments []string) {
	for segment := range strings.FieldsFuncSeq(strings.ToLower(infer.Shape(path)), func(r rune) bool { return r == '/' }) {
		if !prefixSegment().MatchString(segment) {
			segments = append(segments, sampleID().ReplaceAllString(segment, "{}"))
		}
	}
	return segments
}

func pathsByEnding(operations []*openapi.Operation) map[string][][]string {
	paths := map[string][][]string{}
	for _, operation := range operations {
		path := segmentsOf(operation.Model.GetPath())
		ending := endingOf(operation.Model.GetMethod(), path)
		paths[ending] = append(paths[ending], path)
	}
	return paths
}

// endingOf gives a method, and a path from its last fixed word on.
func endingOf(method string, path []string) string {
	start := max(len(path)-1, 0)
	for start > 0 && path[start] == "{}" {
		start--
	}
	return method + " " + strings.Join(path[start:], "/")
}

// isSamePath lets either path have a prefix, but no parent: /users/{}/notes is not /notes.
func isSamePath(a, b []string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	prefix := a[:len(a)-len(b)]
	return slices.Equal(a[len(prefix):], b) && !slices.Contains(prefix, "{}")
}
