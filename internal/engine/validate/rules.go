package validate

import "github.com/specreferee/referee/internal/check"

func errorRule(name, summary string) check.Rule {
	return check.Rule{ID: "contract." + name, Severity: check.Error, Summary: summary}
}

var (
	versionUnsupported = errorRule("version-unsupported", "The openapi field is not a 3.1.x version.")
	fieldMissing       = errorRule("field-missing", "A part that every contract needs is absent or empty.")
	notConformant      = errorRule("not-conformant", "An object departs from OpenAPI 3.1.")
	referenceDangling  = errorRule("reference-dangling", "A $ref leads nowhere.")

	operationMissing = errorRule("operation-missing", "A consumer interaction or endpoint requirement has no operation.")
	pinUnmet         = errorRule("pin-unmet", "An operation that a person pinned to a requirement is missing, or does not name it.")

	summaryMissing      = errorRule("summary-missing", "An operation has no summary.")
	operationIDMissing  = errorRule("operation-id-missing", "An operation has no operationId.")
	operationIDRepeated = errorRule("operation-id-repeated", "Two operations share an operationId.")
	methodMismatch      = errorRule("method-mismatch", "The method contradicts what the source asks for.")
	methodsUncertain    = errorRule("methods-uncertain", "More than 20% of operations have x-method-inference: low.")

	inputMissing   = errorRule("input-missing", "An operation that needs input declares none.")
	successMissing = errorRule("success-missing", "An operation has no success response with a schema, and no 204.")

	anchorUnmatched      = errorRule("anchor-unmatched", "A failure extension is anchored to a step with no interaction.")
	errorResponseMissing = errorRule("error-response-missing", "A failure that the source states has no error response.")
	errorSchemaWrong     = errorRule("error-schema-wrong", "An error response does not use ErrorResponse.")

	annotationMissing  = errorRule("annotation-missing", "An operation lacks an annotation that traces it to the source.")
	annotationWrong    = errorRule("annotation-wrong", "An annotation names nothing in the source, or disagrees with it.")
	mappingMissing     = errorRule("mapping-missing", "There is no mapping document.")
	mappingContradicts = errorRule("mapping-contradicts", "A row of the mapping document disagrees with the contract.")

	entryMissing    = errorRule("entry-missing", "A provider interaction or domain rule is not documented.")
	entryIncomplete = errorRule("entry-incomplete", "An entry of x-internal-operations or x-domain-rules lacks a field or has a wrong one.")

	actorInvisible      = errorRule("actor-invisible", "A supporting actor is named nowhere that counts.")
	entitySchemaMissing = errorRule("entity-schema-missing", "A key entity has no schema.")

	prototypeLabelMissing = check.Rule{ID: "contract.prototype-label-missing", Severity: check.Critical, Summary: "info lacks x-prototype: true."}
	noneDocumented        = check.Rule{ID: "contract.none-documented", Severity: check.Critical, Summary: "No provider interaction at all is documented."}

	otherSource    = check.Rule{ID: "contract.other-source", Severity: check.Note, Summary: "The contract says that it was made from another source."}
	unannotated    = check.Rule{ID: "contract.unannotated", Severity: check.Note, Summary: "No operation names its source, so nothing can be traced yet."}
	readingDiffers = check.Rule{ID: "contract.reading-differs", Severity: check.Note, Summary: "The contract classes a requirement otherwise than its prose suggests."}
	entryUnknown   = check.Rule{ID: "contract.entry-unknown", Severity: check.Note, Summary: "An entry documents an id that the source lacks."}
)

// Rules lists every rule that validation reports by.
func Rules() []check.Rule {
	return []check.Rule{
		versionUnsupported, fieldMissing, notConformant, referenceDangling,
		operationMissing, pinUnmet,
		summaryMissing, operationIDMissing, operationIDRepeated, methodMismatch, methodsUncertain,
		inputMissing, successMissing,
		anchorUnmatched, errorResponseMissing, errorSchemaWrong,
		annotationMissing, annotationWrong, mappingMissing, mappingContradicts,
		prototypeLabelMissing,
		noneDocumented, entryMissing, entryIncomplete,
		actorInvisible, entitySchemaMissing,
		otherSource, unannotated, readingDiffers, entryUnknown,
	}
}
