package probes

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/script"
)

// registry lists the probes in the order in which they are written and run. Those of other packages go before the last two.
func registry(others []script.Probe) []script.Probe {
	return slices.Concat([]script.Probe{
		{Name: "read-back", Write: probeReadBack},
		{Name: "listing", Write: probeListing},
		{Name: "update", Write: probeUpdate},
		{Name: "deletion", Write: probeDeletion},
		{Name: "listed", Write: probeListed},
		{Name: "unknown-id", Write: probeUnknownID},
		{Name: "invalid", Write: probeInvalid},
	}, contractProbes(), others, []script.Probe{
		{Name: "effect", Write: probeEffect}, // It takes the writes that no probe above has marked as probed.
		{Name: "restart", Write: probeRestart},
	})
}

// contractProbes need more than an operation's own clause does, such as three items or a second value for a filter.
func contractProbes() []script.Probe {
	return []script.Probe{
		{Name: "filter", Each: filterProbes},
		{Name: "sort", Write: probeSort},
		{Name: "pages", Write: probePages},
		{Name: "read-only", Write: probeReadOnly},
		{Name: sameID, Write: probeSameID},
		{Name: "secrets", Write: probeSecrets},
		{Name: "upload", Write: probeUpload},
		{Name: "boundary", Write: probeBoundary},
		{Name: "credential", Write: probeCredential},
		{Name: "wrong-password", Write: probeWrongPassword},
	}
}

const sameID = "same-id"

// IsOfSameID tells, by its id, a clause that fails where an item shows another id and is still at its address.
func IsOfSameID(id string) bool { return strings.HasPrefix(id, "probe-"+sameID+"-") }

// MayShowNothing tells, by its id, a clause that only makes a pass conditional if it cannot be set up.
// An operation that cannot be run at all is blocked by its own clause.
func MayShowNothing(id string) bool {
	return slices.ContainsFunc(contractProbes(), func(probe script.Probe) bool { return strings.HasPrefix(id, "probe-"+probe.Name+"-") })
}

// addProbes plans each probe for each operation that may be sent.
func (p *Plan) addProbes(others []script.Probe) {
	operations := lists.Filter(p.writer.Operations, func(op *model.Operation) bool { return p.writer.Harm(op) == "" && p.obstacle(op) == "" })
	for _, probe := range registry(others) {
		for _, op := range operations {
			each := []script.Probe{probe}
			if probe.Each != nil {
				each = probe.Each(op)
			}
			for _, one := range each {
				p.addProbe(one, op)
			}
		}
	}
}

func (p *Plan) addProbe(probe script.Probe, op *model.Operation) {
	p.add(pb.ClauseKind_CLAUSE_KIND_PROBE, func(s *script.Script) string {
		s.Judges(op)
		claim := probe.Write(s, op)
		if claim == "" || s.IsWithheld() && MayShowNothing("probe-"+probe.Name+"-") {
			return ""
		}
		return behaviordoc.Named("probe-"+probe.Name, strings.TrimSpace(op.Route()+" "+probe.Subject), claim)
	})
}
