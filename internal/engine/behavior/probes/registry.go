package probes

import (
	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
)

// registry lists the probes in the order in which they are written and run. A name is a part of its clauses' ids, and must not change.
var registry = []struct {
	name string
	// write adds steps about one operation, and gives what they claim. It gives nothing if the probe is not for that operation.
	write func(s *script, op *operation) (claim string)
}{
	{"read-back", probeReadBack}, // It finds the resources that the next three, and restart, can judge.
	{"listing", probeListing},
	{"update", probeUpdate},
	{"deletion", probeDeletion},
	{"listed", probeListed},
	{"unknown-id", probeUnknownID},
	{"credential", probeCredential},
	{"invalid", probeInvalid},
	{"effect", probeEffect}, // It takes the writes that no probe above has marked as probed.
	{"restart", probeRestart},
}

func (d *drafter) addProbes() {
	for _, p := range registry {
		for _, op := range d.operations {
			s := d.newScript(op)
			if claim := p.write(s, op); claim != "" {
				s.addClause(pb.ClauseKind_CLAUSE_KIND_PROBE, behaviordoc.Named("probe-"+p.name, op.Route(), claim))
			}
		}
	}
}
