package check

import pb "github.com/specreferee/referee/gen/referee/v1"

// Rule is one kind of finding.
type Rule struct {
	// ID is public, like a check's.
	ID       string
	Severity pb.Severity
	// Summary says in a sentence what a finding of this rule means, and Help why it matters and what to do.
	Summary, Help string
}

// Short names for a rule's severity.
const (
	Critical = pb.Severity_SEVERITY_CRITICAL
	Error    = pb.Severity_SEVERITY_ERROR
	Warning  = pb.Severity_SEVERITY_WARNING
	Note     = pb.Severity_SEVERITY_NOTE
)

// Finding stamps a finding with the rule's id and severity.
func (r Rule) Finding(finding *pb.Finding) *pb.Finding {
	finding.Rule, finding.Severity = r.ID, r.Severity
	return finding
}

// Fails reports whether a finding fails its check.
func Fails(finding *pb.Finding) bool {
	return finding.GetSeverity() == Critical || finding.GetSeverity() == Error
}

// RuleSet collects a package's rules, so that each can be declared beside the code that reports by it.
type RuleSet []Rule

// Critical declares a rule that fails its check and comes before other work.
func (s *RuleSet) Critical(id, summary, help string) Rule {
	return s.add(Rule{id, Critical, summary, help})
}

// Error declares a rule that fails its check.
func (s *RuleSet) Error(id, summary, help string) Rule { return s.add(Rule{id, Error, summary, help}) }

// Warning declares a rule that makes a pass conditional.
func (s *RuleSet) Warning(id, summary, help string) Rule {
	return s.add(Rule{id, Warning, summary, help})
}

// Note declares a rule that only informs.
func (s *RuleSet) Note(id, summary, help string) Rule { return s.add(Rule{id, Note, summary, help}) }

func (s *RuleSet) add(rule Rule) Rule {
	*s = append(*s, rule)
	return rule
}
