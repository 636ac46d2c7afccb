package generate

import (
	"maps"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// openQuestions lists the requirements that were guessed at or not read, and the entities without fields.
func (job *featureJob) openQuestions() (questions []*pb.OpenQuestion) {
	for _, reading := range job.readings {
		if !needsPin(reading) || reading.GetPin() != nil {
			continue
		}
		question := &pb.OpenQuestion{
			Subject: &pb.OpenQuestion_RequirementId{RequirementId: reading.GetId()}, Reason: reading.Reason, Location: reading.GetLocation(),
			Text: job.quote(strings.Join(append([]string{reading.GetText()}, reading.GetDetails()...), " ")),
		}
		if len(reading.Routes) > 0 {
			question.Reason = "its operations are a guess"
		}
		for _, route := range slices.Concat(reading.Routes, reading.Questions) {
			question.Guesses = append(question.Guesses, &pb.PinnedOperation{Method: route.Method, Path: route.Path})
		}
		questions = append(questions, question)
	}
	for _, entity := range job.Source.GetEntities() {
		if len(job.fields[entity].All) == 0 {
			questions = append(questions, &pb.OpenQuestion{
				Subject: &pb.OpenQuestion_Entity{Entity: entity.GetName()}, Reason: "no field could be read", Location: entity.GetLocation(),
				Text: job.quote(strings.Join(append([]string{entity.GetDescription()}, entity.GetDetails()...), " ")),
			})
		}
	}
	return questions
}

func (job *featureJob) statedRoutes() (routes []string) {
	stated := slices.Collect(maps.Values(job.adopted))
	if job.theirs != nil {
		stated = job.theirs.Routes
	}
	for _, route := range stated {
		routes = append(routes, route.Method+" "+route.Path)
	}
	slices.Sort(routes)
	return slices.Compact(routes)
}
