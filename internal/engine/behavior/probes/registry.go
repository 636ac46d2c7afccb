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
		{Name: "credential", Write: probeCredential},
		{Name: "invalid", Write: probeInvalid},
	}, others, []script.Probe{
		{Name: "effect", Write: probeEffect}, // It takes the writes that no probe above has marked as probed.
		{Name: "restart", Write: probeRestart},
	})
}

// addProbes plans each probe for each operation that may be sent.
func (p *Plan) addProbes(others []script.Probe) {
	operations := lists.Filter(p.writer.Operations, func(op *model.Operation) bool { return p.writer.Harm(op) == "" && p.obstacle(op) == "" })
	for _, probe := range registry(others) {
		for _, op := range operations {
			p.add(pb.ClauseKind_CLAUSE_KIND_PROBE, func(s *script.Script) string {
				s.Judges(op)
				if claim := probe.Write(s, op); claim != "" {
					return behaviordoc.Named("probe-"+probe.Name, strings.TrimSpace(op.Route()+" "+probe.Subject), claim)
				}
				return ""
			})
		}
	}
}
