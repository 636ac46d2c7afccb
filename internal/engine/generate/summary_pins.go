package generate

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/pins"
)

func (job *featureJob) pinnedRows() [][]string {
	var rows [][]string
	for _, reading := range job.readings {
		pin := reading.GetPin()
		if pin == nil {
			continue
		}
		as, by := "endpoint", "a person"
		if len(reading.Routes) == 0 {
			as = "domain rule"
		}
		if pin.GetModel() != "" {
			by = "the model " + quote(pin.GetModel())
		}
		rows = append(rows, []string{reading.GetId(), as, by})
	}
	return rows
}

// writePinsToPaste offers a pin of the present reading for each requirement that was guessed at or not read.
func (job *featureJob) writePinsToPaste(page *strings.Builder) {
	var entries []string
	for _, reading := range job.readings {
		if !needsPin(reading) {
			continue
		}
		pin := &pb.Pin{}
		for _, route := range reading.Routes {
			pin.Operations = append(pin.Operations,
				&pb.PinnedOperation{Method: route.Method, Path: route.Path, OperationId: job.byRoute[route.Key()].public.GetOperationId()})
		}
		entries = append(entries, pins.Entry(reading.Requirement, pin))
	}
	if !startSection(page, "Pins to paste", len(entries)) {
		return
	}
	text, fence := "requirements:\n"+strings.Join(entries, ""), "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	page.WriteString("Correct these, and save them in `" + pins.FileName + "` beside the source. For a requirement that is an endpoint,\n" +
		"replace `kind: rule` with a list such as `operations: [POST /orders]`.\n\n" + fence + "yaml\n" + text + fence + "\n")
}

func needsPin(reading infer.Reading) bool {
	requirement := reading.Requirement
	switch {
	case requirement.GetRepeatedId():
		return false
	case len(reading.Routes) > 0:
		return slices.ContainsFunc(reading.Routes, func(route infer.Route) bool { return route.Doubtful || route.Confidence == infer.Low })
	}
	return requirement.GetPin() == nil && (requirement.GetConfidence() == infer.Low || reading.Standing() == infer.Unread)
}
