package behavior

import (
	"cmp"
	"context"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/probes"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/engine/behavior/specprobes"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

var (
	contradicted = rules.Error("behavior.contradicted", "The product does not do what a clause says.",
		"A user would meet this fault. Follow the steps to reproduce it and fix the product, or correct the clause if it is wrong.")
	fakeState = rules.Critical("behavior.probe-failed", "The product fails an anti-cheat probe.",
		"The product may only look as if it works, with canned answers or data that is not kept. Replay the run with its `--seed`, and "+
			"make the operation do its work.")
	doubtfulRule = rules.Warning("behavior.doubtful-rule", "The product breaks a rule that may have been misread from the spec.",
		"The sentence has a condition or an exception that the probe does not heed, so the product may be right. Follow the steps to see. "+
			"Then fix the product, or write steps for the statement.")
	idWritten = rules.Warning("behavior.id-written", "An update stores an id that the client sends.",
		"The item is still at its address, but shows an id that does not lead to it. Ignore or refuse the field.")
	provesNothing = rules.Error("behavior.no-expectation", "A clause's steps expect nothing, or gave too little evidence.",
		"Such steps would pass on a broken product too. Add an expectation about what the user should see.")
	ownWord = rules.Warning("behavior.own-word", "A clause's only evidence is the product's own text that it succeeded.",
		"A product can say that it saved and save nothing. Add a step that reads the result back.")
	anyOutcome = rules.Warning("behavior.any-outcome", "A clause's steps accept success and failure alike.",
		"Such steps pass on a route that is gone too. Expect the one status or exit code that shows the clause to hold.")
	misplaced = rules.Note("behavior.misplaced", "What reads as a clause stands where none is run.",
		"It would otherwise pass unchecked. Make it a list item of a section with clauses, or move it under Notes or Out Of Scope.")
	noSteps = rules.Note("behavior.no-steps", "A clause is only prose, so it could not be run.",
		"Referee does not guess what prose means. Fill in the steps that the report outlines, or draft them with `--assist`.")
	obstructed = rules.Note("behavior.blocked", "Access, a credential, a fixture, a browser or valid data is missing.",
		"A clause that could not run has not passed. Supply what the finding names, and rerun the clause.")
	needsSource = rules.Note("behavior.source-required", "A step would read source files, diffs, tests or git history.",
		"Behavior is judged from outside, as a user sees it. Rewrite the step to use the product, and leave the code to `referee gate`.")
)

// skeletons are steps to fill in, for a clause that has none.
var skeletons = map[pb.TargetType][]string{
	pb.TargetType_TARGET_TYPE_API: {
		`POST /PATH {"FIELD": "{{random}}"}`, "expect status 201", "save id = $.id", "GET /PATH/{{id}}", `expect $.FIELD == "{{random}}"`,
	},
	pb.TargetType_TARGET_TYPE_CLI:     {"run PROGRAM {{random}}", "expect exit 0", `expect stdout contains "{{random}}"`},
	pb.TargetType_TARGET_TYPE_WEB_APP: {"open /", `fill "LABEL" with "{{random}}"`, `click "BUTTON"`, "reload", `expect text "{{random}}"`},
	pb.TargetType_TARGET_TYPE_ARTIFACT: {
		`write INPUT "{{random}}"`, "run PROGRAM INPUT", "expect exit 0", `expect file OUTPUT contains "{{random}}"`,
	},
}

func setStatus(pass *check.Pass, status pb.Status) {
	pass.Revise(func(result *pb.CheckResult) { result.Status = status })
}

func (c *clause) finding(message, remedy string) *pb.Finding {
	ids := c.GetRequirementIds()
	subjects := append([]string{c.GetId()}, ids...)
	return &pb.Finding{Message: message, Remedy: remedy, Subjects: subjects, RequirementIds: ids, Location: c.Location}
}

func (j *job) judge(ctx context.Context, pass *check.Pass, c *clause) error {
	unmet := slices.IndexFunc(c.follows, func(id string) bool { return !j.passed[id] })
	switch {
	case c.withheld != "":
		c.leaveOut(pass)
	case c.Misplaced != "":
		pass.Block("%s", c.Misplaced)
		pass.Report(misplaced, c.finding(sentence(c.Misplaced),
			"Make it a list item of User Tasks, Expected Observable Behavior or Anti-Cheat Probes, or move it under Notes or Out Of Scope."))
	case j.stop != "":
		pass.Block("%s", j.stop)
		if s := c.readsSource; s != nil {
			finding := c.finding("The step would read "+s.ReadsSource+".",
				"Say what a user would see instead: output, a response, a page or a generated file.")
			finding.Location = s.At
			pass.Report(needsSource, finding)
		}
	case len(c.steps) == 0:
		pass.Block("it has no steps")
		finding := c.finding("The clause is only prose.", "Put a ```steps block under it, starting from this skeleton.")
		finding.ReproductionSteps = slices.Clone(skeletons[j.contract.Target.GetType()])
		pass.Report(noSteps, finding)
	case !c.isSetup() && !step.Proves(c.steps):
		pass.Evidence("its steps expect nothing")
		pass.Report(provesNothing, c.finding("The steps expect nothing, so they prove nothing.", "Add an expect step for what a user would see."))
	case c.missing != "":
		pass.Block("%s", c.missing)
	case unmet >= 0:
		pass.Block("it needs %s, which did not pass", c.follows[unmet])
	default:
		return c.perform(ctx, pass, j)
	}
	j.runner.Skip(c.steps)
	return nil
}

func (c *clause) perform(ctx context.Context, pass *check.Pass, j *job) error {
	outcome := &step.Outcome{Scene: &step.Scene{}, Err: j.target.ready(ctx, pass, c.uses)}
	if outcome.Err == nil {
		outcome = j.runSteps(ctx, c)
	} else {
		j.runner.Skip(c.steps)
	}
	c.transcript, c.pictures = outcome.Transcript, outcome.Pictures
	switch {
	case outcome.Err == nil && (c.withheld != "" || !c.isJudged()): // That came out only as its steps were written.
		c.leaveOut(pass)
		return nil
	case outcome.Err == nil:
		c.weigh(pass, j, outcome)
		return nil
	}
	c.quotesTarget = true
	pass.Evidence("%v", outcome.Err)
	finding := c.finding(sentence(outcome.Err.Error()), "")
	finding.ReproductionSteps = outcome.Done
	if outcome.Last != nil {
		finding.Location = outcome.Last.At
	}
	switch c.isStalled = step.IsLate(outcome.Err) && c.onlyPrepares(outcome.Last); {
	case c.isStalled:
		setStatus(pass, pb.Status_STATUS_BLOCKED)
		finding.Remedy = "That request only prepares the clause. Rerun it, with a longer --timeout if the target is slow."
		pass.Report(obstructed, finding)
	case step.IsFailure(outcome.Err):
		if outcome.Command != "" {
			finding.ReproductionSteps = append(finding.ReproductionSteps, outcome.Command)
		}
		c.reportFailure(pass, finding)
	case !step.IsObstacle(outcome.Err):
		return outcome.Err
	case probes.IsProbeOfEffect(c.GetText()) && outcome.Last != nil && !j.setting.ReadOnly:
		c.withheld = probes.NotReadBack // It only makes a pass conditional.
		setStatus(pass, pb.Status_STATUS_OUT_OF_SCOPE)
	case probes.MayShowNothing(c.GetId()) && outcome.Last != nil:
		c.withheld = script.NotShownMark + outcome.Err.Error()
		setStatus(pass, pb.Status_STATUS_OUT_OF_SCOPE)
	default:
		setStatus(pass, pb.Status_STATUS_BLOCKED)
		pass.Report(obstructed, finding)
	}
	return nil
}

// onlyPrepares tells a request that the clause needs from one that it judges.
func (c *clause) onlyPrepares(request *step.Step) bool {
	isExpected, isRequired := step.AskedOf(c.steps, request)
	return c.isSetup() || !isExpected && (isRequired || draftedID().MatchString(c.GetId()))
}

func (c *clause) reportFailure(pass *check.Pass, finding *pb.Finding) {
	finding.Remedy = "Make this hold: " + c.GetText()
	switch doubt := specprobes.DoubtIn(c.GetText()); {
	case c.isOfRule() && doubt != "":
		finding.Message += " The spec may allow that, since " + doubt + "."
		finding.Remedy = "If the rule holds without conditions, fix the product. If not, write steps for the statement. " + c.howToExclude()
		pass.Report(doubtfulRule, finding)
	case probes.IsOfSameID(c.GetId()):
		pass.Report(idWritten, finding)
	case c.isProbe() && !c.isOfRule():
		pass.Report(fakeState, finding)
	default:
		pass.Report(contradicted, finding)
	}
}

// leaveOut ends a clause that is excluded or withheld. Unless the run is read-only, the account warns of the latter.
func (c *clause) leaveOut(pass *check.Pass) {
	setStatus(pass, pb.Status_STATUS_OUT_OF_SCOPE)
	pass.Evidence("%s", cmp.Or(c.exclusion, "withheld: "+c.withheld))
}

// weigh judges the evidence of a clause whose steps all passed.
func (c *clause) weigh(pass *check.Pass, j *job, outcome *step.Outcome) {
	requires := func(kind string) bool {
		return slices.ContainsFunc(j.contract.Evidence, func(line string) bool { return strings.Contains(strings.ToLower(line), kind) })
	}
	pass.Evidence("%s held", check.Count(outcome.Held, "expectation"))
	switch usesBrowser := c.uses&step.Browser != 0; {
	case usesBrowser && requires("screenshot") && len(outcome.Pictures) == 0:
		pass.Report(provesNothing, c.finding("The contract requires a screenshot, and none could be taken.", "Open a page in the clause."))
	case usesBrowser && requires("video") && !requires("screenshot"):
		pass.Block("the contract requires a video, and Referee takes only screenshots")
	case len(outcome.Lenient) == outcome.Held && outcome.Held > 0 && !c.isSetup():
		j.passed[c.GetId()] = true
		message := "The steps accept success and failure alike; " + strings.Join(slices.Compact(outcome.Lenient), ", ") + "."
		pass.Report(anyOutcome, c.finding(message, "Expect the one outcome that shows the clause to hold."))
	default:
		j.passed[c.GetId()] = true
		setStatus(pass, pb.Status_STATUS_PASS)
	}
	if step.TakesTheTargetsWord(c.steps) {
		pass.Report(ownWord, c.finding("The only evidence is the target's own success text.",
			"Put a {{random}} value in, and read it back another way: a listing, a reload or the file itself."))
	}
}

// sentence gives a message a full stop, and a capital unless it starts with a name from the contract.
func sentence(message string) string {
	first, _, _ := strings.Cut(message, " ")
	if slices.Contains([]string{"the", "there", "it", "no", "a", "nothing", "another", "what"}, first) {
		message = strings.ToUpper(message[:1]) + message[1:]
	}
	return strings.TrimSuffix(message, ".") + "."
}
