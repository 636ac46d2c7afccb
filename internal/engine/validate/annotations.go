package validate

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var (
	annotationMissing = rules.Error("contract.annotation-missing", "An operation lacks an annotation that traces it to the source.",
		"Without it, nobody can tell why the operation exists. Add the annotation that the finding names, or generate the contract "+
			"again.")
	annotationWrong = rules.Error("contract.annotation-wrong", "An annotation names nothing in the source, or disagrees with it.",
		"A wrong trace hides what is not covered. Correct the annotation, or generate again if the source has changed.")
)

func checkTrace(_ context.Context, pass *check.Pass, j *job) error {
	traced, operations := 0, slices.Concat(j.contract.Operations, j.contract.Webhooks)
	for _, operation := range operations {
		before := pass.Findings()
		checkLink(pass, j, operation)
		if j.isUseCase() {
			checkStepAndFlow(pass, j, operation)
		}
		if pass.Findings() == before {
			traced++
		}
	}
	pass.Evidence("%s; %s", share(pass, traced, len(operations), "operations", "trace to the source"), checkMapping(pass, j))
	return nil
}

func checkLink(pass *check.Pass, j *job, operation *openapi.Operation) {
	cited := j.sourceIDs(operation)
	if len(cited) == 0 && !j.isUseCase() {
		cited = operation.Get(j.linkKey).IDs() // It may name the nearest requirement, and serve none.
	}
	if len(cited) == 0 {
		remedy := fmt.Sprintf("Add %s with the id of the %s that it serves, or remove an operation that nothing asks for.",
			j.linkKey, j.item)
		if likely := j.hints().idsFor[operation]; len(likely) > 0 {
			remedy = fmt.Sprintf("It seems to serve %s: if so, name that in %s.", strings.Join(likely, ", "), j.linkKey)
		}
		reportMissingAnnotation(pass, j, operation, j.linkKey, remedy)
	}
	for _, id := range cited {
		if !j.isInSource(ids.Key(id)) {
			pass.Report(annotationWrong, &pb.Finding{
				Message: fmt.Sprintf("%s names %s in %s, but %s has no such %s.",
					operation.Route(), id, j.linkKey, j.source.GetPath(), j.item),
				Remedy:   fmt.Sprintf("Correct the id, or remove the operation if its %s is gone.", j.item),
				Subjects: []string{operation.Route(), id}, Location: operation.At(j.linkKey),
			})
		}
	}
}

func checkStepAndFlow(pass *check.Pass, j *job, operation *openapi.Operation) {
	interaction := j.interactionOf(operation)
	step, flow := operation.Get("x-source-step"), operation.Get("x-source-flow")
	number, isInteger := step.Int()
	isSameFlow := ids.Key(flow.Text()) == ids.Key(interaction.GetSourceFlow())
	for _, annotation := range []struct {
		key, form, wanted string
		value             openapi.Value
		wellFormed, equal bool
	}{
		{"x-source-step", "an integer", strconv.Itoa(int(interaction.GetSourceStep())), step, isInteger, number == interaction.GetSourceStep()},
		{"x-source-flow", "a flow's id", interaction.GetSourceFlow(), flow, flow.Text() != "", isSameFlow},
	} {
		remedy := fmt.Sprintf("Set %s to that of the operation's interaction.", annotation.key)
		if interaction != nil {
			remedy = fmt.Sprintf("Set %s: %s.", annotation.key, annotation.wanted)
		}
		var problem string
		switch {
		case annotation.value.Text() == "" && annotation.value.Len() == 0:
			reportMissingAnnotation(pass, j, operation, annotation.key, remedy)
		case !annotation.wellFormed:
			problem = fmt.Sprintf("is %s, not %s", annotation.value.Describe(), annotation.form)
		case interaction != nil && !annotation.equal:
			problem = fmt.Sprintf("is %s, but %s has %s", annotation.value.Text(), interaction.GetId(), annotation.wanted)
		}
		if problem != "" {
			pass.Report(annotationWrong, &pb.Finding{
				Message: fmt.Sprintf("The %s of %s %s.", annotation.key, operation.Route(), problem), Remedy: remedy,
				Subjects: append(j.subjects(operation), annotation.key), Location: operation.At(annotation.key),
			})
		}
	}
}

func reportMissingAnnotation(pass *check.Pass, j *job, operation *openapi.Operation, key, remedy string) {
	pass.Report(annotationMissing, &pb.Finding{
		Message: operation.Route() + " has no " + key + ".", Remedy: remedy + spellingHint(operation.Value, key),
		Subjects: append(j.subjects(operation), key), Location: operation.At(key),
	})
}

var prototypeLabelMissing = rules.Critical("contract.prototype-label-missing", "info lacks x-prototype: true.",
	"The label keeps an unreviewed contract from being taken for a final one. Add `x-prototype: true` to `info`; this cannot be "+
		"waived.")

// Other tools match this message, so its wording is fixed.
const prototypeMessage = "Contract is missing info.x-prototype: true. This label is required until a human reviewer validates " +
	"the contract's semantic correctness. Do not distribute this contract without the PROTOTYPE label."

func checkPrototypeLabel(_ context.Context, pass *check.Pass, j *job) error {
	info := j.contract.Root.Get("info")
	label := info.Get("x-prototype")
	if isTrue, _ := label.Bool(); isTrue {
		pass.Evidence("info.x-prototype is true")
		return nil
	}
	finding := &pb.Finding{
		Message: prototypeMessage, Remedy: "Add x-prototype: true under info." + spellingHint(info, "x-prototype"),
		Subjects: []string{"info.x-prototype"}, Location: j.keyOrRoot("info"),
	}
	pass.Evidence("info has no key x-prototype")
	if label.Exists() {
		finding.Remedy, finding.Location = "Set x-prototype to the boolean true, without quotes.", label.Location()
		pass.Evidence("info.x-prototype is %s", label.Describe())
	}
	pass.Report(prototypeLabelMissing, finding)
	return nil
}
