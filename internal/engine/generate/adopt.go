package generate

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/adopt"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/infer/fields"
)

var routeUnlinked = rules.Note("generate.route-unlinked", "A route that a person wrote down fits no requirement.",
	"Either the spec lacks a requirement, or the link could not be told. Cite the requirement beside the route, or pin it to the route.")

// adoption is what a run takes from the feature's other files and from the code.
type adoption struct {
	// sent holds the request's files that Referee did not write.
	sent []*pb.Document
	code *pb.CodeRoutes
	// pages is what the Markdown files spell out, and adopted has the routes that are in the contract, by their keys.
	pages   *adopt.Found
	adopted map[string]*adopt.Route
	// linkedRules are the requirements that were read as rules and have gained a route. They hold for other operations still.
	linkedRules []infer.Reading
	// theirs is set if a person has written the contract.
	theirs     *adopt.Found
	theirNames []string
	gaps       []adopt.Gap
}

// IsInput reports whether a request's file is one that generation reads, and not one that Referee wrote.
// A saved report or draft repeats the contract's guesses, which would come back as routes that a person wrote down.
func IsInput(file *pb.Document) bool {
	text := textOf(file)
	isPage := strings.EqualFold(path.Ext(file.GetPath()), ".md")
	return !Wrote([]byte(text)) && (!isPage || !check.IsReport(text) && !check.IsSealed("draft", text))
}

// adoptRoutes puts what is written down in place of what was inferred.
func (job *featureJob) adoptRoutes(ctx context.Context, pass *check.Pass) (err error) {
	if job.pages, err = adopt.ReadPages(ctx, adopt.Pages(job.sent)); err != nil {
		return err
	}
	if err := job.readTheirs(ctx); err != nil {
		return err
	}
	inferred := job.readings
	job.readings = job.pages.Merge(job.Source, inferred, job.siblings(ctx))
	job.accountForFiles(pass, job.pages)
	if job.theirs != nil {
		job.readings, job.gaps = job.theirs.Link(job.Source, inferred, job.pages)
		job.accountForFiles(pass, job.theirs)
		return ctx.Err()
	}
	job.followCode()
	job.pages.ShareParameterNames(job.readings)
	job.adopted = map[string]*adopt.Route{}
	for _, route := range job.pages.Routes {
		job.adopted[route.Key()] = route
	}
	for i, reading := range inferred {
		if len(reading.Routes) == 0 && len(job.readings[i].Routes) > 0 {
			job.linkedRules = append(job.linkedRules, reading)
		}
	}
	return ctx.Err()
}

// siblings reads the other specs of an OpenSpec change. One that cannot be read claims no route.
func (job *featureJob) siblings(ctx context.Context) (sources []*pb.Source) {
	for _, file := range job.sent {
		if len(job.pages.Routes) > 0 && adopt.IsSiblingSpec(file.GetPath()) && file.GetPath() != job.Source.GetPath() {
			if src, err := spec.Read(ctx, file); err == nil {
				sources = append(sources, src)
			}
		}
	}
	return sources
}

func (job *featureJob) accountForFiles(pass *check.Pass, found *adopt.Found) {
	item := func(name string) check.Item {
		file := check.FileItem(name)
		file.Name = adopt.Label(name)
		return file
	}
	for _, name := range found.Read {
		pass.Judged(item(name))
	}
	for _, file := range found.Unread {
		pass.Forgone(item(file.Path), pb.Reason_REASON_UNREADABLE, quote(file.Cause), "Mend it, or move it out of the feature's folder.")
		job.skips = append(job.skips, adopt.Label(file.Path)+" was not wholly read: "+quote(file.Cause)+".")
	}
	for _, left := range found.Omitted {
		route := check.Item{Kind: check.Operation, Name: quote(left.Route), Location: left.At}
		if left.Reason == pb.Reason_REASON_UNSUPPORTED || left.Reason == pb.Reason_REASON_UNRESOLVED {
			pass.Forgone(route, left.Reason, left.Cause, "Write out its method and whole path, or put referee:ignore on its line.")
		} else {
			pass.LeftOut(route, left.Reason, left.Cause)
		}
	}
}

// addUnlinked adds the adopted routes that serve no requirement.
func (job *featureJob) addUnlinked(pass *check.Pass) {
	for _, route := range job.pages.Routes {
		if job.byRoute[route.Key()] != nil {
			route.Nearest = nil
			continue
		}
		op := job.api.add(route.Route, english.Capitalize(route.Name.String()))
		job.byRoute[route.Key()] = op
		stand := &pb.Requirement{Id: route.Nearest.GetId(), Text: "No requirement is known to ask for it."}
		op.requirements = []*endpoint{newEndpoint(infer.Reading{Requirement: stand, Routes: []infer.Route{route.Route}})}
		op.addQuery(route.Query)
		reportUnlinked(pass, route)
	}
}

func reportUnlinked(pass *check.Pass, route *adopt.Route) {
	pass.Report(routeUnlinked, &pb.Finding{
		Message:  quote(route.String()) + " fits no requirement.",
		Remedy:   "Cite its requirement beside it, or pin that requirement to it.",
		Subjects: []string{quote(route.String())}, Location: route.At,
	})
}

func (op *operation) addQuery(names []string) {
	for _, name := range names {
		field := fields.Named(english.NameOf(name))
		field.Key = name
		op.query.Add(field)
	}
}

// prepareWithRules is prepareShapes for a spec whose rules may have gained routes.
func (job *featureJob) prepareWithRules() {
	readings := job.readings
	job.readings = slices.Concat(readings, job.linkedRules)
	job.prepareShapes()
	job.readings = readings
}

// followFiles says where an operation is written, and gives it what stands there.
func (job *featureJob) followFiles(op *operation) {
	route := job.adopted[op.Key()]
	if route == nil {
		job.followGuard(op)
		return
	}
	if route.Nearest != nil {
		op.trace.Set("x-fr-id", route.Nearest.GetId()).Set("x-fr-inference", "low")
	}
	op.trace.Set("x-source-file", quote(route.Origin())).SetIf(len(route.Query) > 0, "x-source-query", route.Query)
	if route.NeedsToken && !op.precedesSignIn() {
		op.security = cmp.Or(op.security, bearerScheme)
		op.failOnce(http.StatusUnauthorized, "", infer.Medium)
	}
	job.takeSuccess(op, lists.Filter(route.Statuses, isSuccess))
	for _, status := range route.Statuses {
		if status >= http.StatusBadRequest {
			op.failOnce(status, "", infer.High)
			op.responses[status].confidence = infer.High
		} else if op.responses[status] == nil {
			op.respond(status, "", "", nil)
		}
	}
}

// takeSuccess puts the stated statuses in place of the inferred one.
// Validation takes a 202 only from the spec, so that one replaces nothing.
func (job *featureJob) takeSuccess(op *operation, stated []int) {
	stated = lists.Filter(stated, func(status int) bool { return status != http.StatusAccepted })
	if len(stated) == 0 {
		return
	}
	inferred := lists.Find(slices.Sorted(maps.Keys(op.responses)), isSuccess)
	result := op.responses[inferred].schema
	if !slices.Contains(stated, inferred) && !op.mustKeep(inferred) {
		delete(op.responses, inferred)
	}
	for _, status := range stated {
		switch {
		case op.responses[status] != nil:
		case status == http.StatusNoContent:
			op.respond(status, "", "", nil)
		case result != nil:
			op.respond(status, "", "", result)
		default:
			op.respond(status, "", "", job.unspecifiedSchema(op.Name.Pascal()+"Response"))
		}
	}
}
