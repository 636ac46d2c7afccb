package generate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/adopt"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// ContractName is the file that a feature spec's operations are written to.
const ContractName = "openapi.yaml"

var contractLacks = rules.Warning("generate.contract-lacks",
	"A person's contract has no operation for a requirement, or for a route that is spelled out.",
	"Generation leaves that contract alone. Add the operation, or name the requirement in the `x-fr-id` of the one that serves it.")

// IsPersonsContract reports whether a file is an OpenAPI or Swagger document that Referee did not write.
func IsPersonsContract(file *pb.Document) bool {
	return adopt.MayBeContract(file.GetPath()) && adopt.SaysContract(textOf(file)) && IsInput(file)
}

// readTheirs reads the contracts that a person wrote. One that holds only shared parts is no contract, unless it has that name.
func (job *featureJob) readTheirs(ctx context.Context) error {
	contracts := slices.SortedStableFunc(slices.Values(lists.Filter(job.sent, IsPersonsContract)), func(a, b *pb.Document) int {
		return strings.Compare(adopt.Label(a.GetPath()), adopt.Label(b.GetPath()))
	})
	found, err := adopt.ReadContracts(ctx, contracts, job.sent)
	if err == nil && (len(found.Routes)+len(found.Unread) > 0 || openapi.FileNamed(contracts, ContractName) != nil) {
		job.theirs, job.hasTheirContract = found, true
		job.Contract = &pb.Contract{Path: adopt.Label(contracts[0].GetPath())}
		job.theirNames = lists.Map(contracts, func(file *pb.Document) string { return quote(adopt.Label(file.GetPath())) })
	}
	return err
}

// linkTheirs reports a person's operations with their requirements, and what is missing.
func (job *featureJob) linkTheirs(pass *check.Pass) {
	listed := map[string]bool{}
	for _, route := range job.theirs.Routes {
		public := &pb.Operation{Method: route.Method, Path: route.Path}
		if op := job.byRoute[route.Key()]; op == nil {
			reportUnlinked(pass, route)
		} else if listed[route.Key()] {
			continue // Two contracts have it.
		} else {
			public, listed[route.Key()] = op.public, true
		}
		public.Path, public.OperationId, public.Location = quote(route.Path), quote(route.OperationID), route.At
		public.Summary, public.MethodInference = "", pb.Confidence_CONFIDENCE_UNSPECIFIED
		job.Contract.Operations = append(job.Contract.Operations, public)
	}
	names := strings.Join(job.theirNames, ", ")
	// What a contract lacks is not known while a part of it is unread.
	if len(job.theirs.Unread) > 0 {
		job.gaps = nil
	}
	for _, gap := range job.gaps {
		route := quote(gap.Route.Method + " " + gap.Route.Path)
		finding := &pb.Finding{
			Message: fmt.Sprintf("%s spells out %s, which is not in %s.", whoAsks(gap), route, names),
			Remedy:  "Add the operation, or correct the route.", Subjects: []string{route}, Location: gap.At,
		}
		if gap.Requirement != nil {
			finding.Subjects = []string{gap.Requirement.GetId(), route}
		}
		if !gap.Route.Spelled {
			finding.Message = fmt.Sprintf("No operation of %s was found for %s, which reads like %s.", names, whoAsks(gap), route)
			finding.Remedy = "Add the operation, name the requirement in the x-fr-id of the one that serves it, or pin it as a rule."
		}
		pass.Report(contractLacks, finding)
	}
	job.skips = append(job.skips, ContractName+" was not written: a person wrote "+names+".")
	pass.Evidence("%s of %s linked to %s; %d missing", check.Count(len(listed), "operation"), names,
		check.Count(len(job.rows), "requirement"), len(job.gaps))
}

func whoAsks(gap adopt.Gap) string {
	if gap.Requirement != nil {
		return gap.Requirement.GetId()
	}
	return quote(adopt.Place(gap.At))
}

// keepTheirFiles drops each schema and feature file of which a person has written their own beside their contract.
func (job *featureJob) keepTheirFiles() {
	if job.theirs == nil {
		return
	}
	job.files = slices.DeleteFunc(job.files, func(made *pb.Document) bool {
		isTheirs := slices.ContainsFunc(job.sent, func(file *pb.Document) bool { return strings.EqualFold(file.GetPath(), made.GetPath()) })
		if isTheirs {
			job.skips = append(job.skips, made.GetPath()+" was not written: a person wrote a file of that name.")
		}
		return isTheirs
	})
}

// writeAdoption adds to the summary where routes came from. Validation holds a column called Route to the contract.
func (job *featureJob) writeAdoption(page *strings.Builder) {
	found, heading := job.pages, "Adopted routes"
	if job.theirs != nil {
		found, heading = job.theirs, "Operations of the existing contract"
	}
	adopted := lists.Map(found.Routes, func(route *adopt.Route) []string {
		serves := "none that is known"
		if op := job.byRoute[route.Key()]; op != nil && len(op.public.GetRequirementIds()) > 0 {
			serves = strings.Join(op.public.GetRequirementIds(), ", ")
		} else if route.Nearest != nil {
			serves += "; the nearest is " + route.Nearest.GetId()
		}
		return []string{quote(route.String()), quote(route.Origin()), serves}
	})
	if len(adopted) > 0 {
		writeTable(page, heading, adopted, "Route", "From", "Serves")
	}
	if job.theirs != nil {
		writeTable(page, "What the contract lacks", lists.Map(job.gaps, func(gap adopt.Gap) []string {
			how := "inferred"
			if gap.Route.Spelled {
				how = "spelled out"
			}
			return []string{whoAsks(gap), quote(gap.Route.Method + " " + gap.Route.Path), how}
		}), "Asked by", "Missing", "How it is known")
	}
	if len(job.pages.Omitted) > 0 {
		writeTable(page, "Routes left out", lists.Map(job.pages.Omitted, func(left adopt.Omission) []string {
			return []string{quote(left.Route), quote(adopt.Place(left.At)), left.Cause}
		}), "Written as", "From", "Why")
	}
	if job.habits != nil {
		writeList(page, "Taken from the code", job.habits.describe())
	}
}
