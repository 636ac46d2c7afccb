package openapi

import (
	"strings"
	"sync"
)

// The objects of OpenAPI 3.1, as "field:type". A type is a scalar type or
// another object, alone, in a list ([]) or in a mapping ({}). "*" stands for
// every key that is not an extension, and "$ref" allows a reference in the
// object's place. Of OpenAPI 3.2 it has only the operations, so that none is missed.
var objectFields = map[string]string{
	"root": `openapi:any info:info jsonSchemaDialect:string servers:[]server paths:paths webhooks:{}pathItem
		components:components security:[]securityRequirement tags:[]tag externalDocs:externalDocs`,
	"info":           `title:string summary:string description:string termsOfService:string contact:contact license:license version:string`,
	"contact":        `name:string url:string email:string`,
	"license":        `name:string identifier:string url:string`,
	"server":         `url:string description:string variables:{}serverVariable`,
	"serverVariable": `enum:[]string default:string description:string`,
	"components": `schemas:{}schema responses:{}response parameters:{}parameter examples:{}example requestBodies:{}requestBody
		headers:{}header securitySchemes:{}securityScheme links:{}link callbacks:{}callback pathItems:{}pathItem`,
	"paths": `*:pathItem`,
	"pathItem": `$ref:string summary:string description:string servers:[]server parameters:[]parameter get:operation put:operation
		post:operation delete:operation options:operation head:operation patch:operation trace:operation
		query:operation additionalOperations:{}operation`,
	"operation": `tags:[]string summary:string description:string externalDocs:externalDocs operationId:string parameters:[]parameter
		requestBody:requestBody responses:responses callbacks:{}callback deprecated:boolean security:[]securityRequirement servers:[]server`,
	"externalDocs": `description:string url:string`,
	"parameter":    `name:string in:string allowEmptyValue:boolean allowReserved:boolean ` + headerFields,
	"header":       headerFields,
	"requestBody":  `$ref:string description:string content:{}mediaType required:boolean`,
	"mediaType":    `schema:schema example:any examples:{}example encoding:{}encoding`,
	"encoding":     `contentType:string headers:{}header style:string explode:boolean allowReserved:boolean`,
	"responses":    `*:response`,
	"response":     `$ref:string description:string headers:{}header content:{}mediaType links:{}link`,
	"callback":     `$ref:string *:pathItem`,
	"example":      `$ref:string summary:string description:string value:any externalValue:string`,
	"link":         `$ref:string operationRef:string operationId:string parameters:{}any requestBody:any description:string server:server`,
	"tag":          `name:string description:string externalDocs:externalDocs`,
	"securityScheme": `$ref:string type:string description:string name:string in:string scheme:string bearerFormat:string
		flows:oauthFlows openIdConnectUrl:string`,
	"oauthFlows":          `implicit:oauthFlow password:oauthFlow clientCredentials:oauthFlow authorizationCode:oauthFlow`,
	"oauthFlow":           `authorizationUrl:string tokenUrl:string refreshUrl:string scopes:{}string`,
	"securityRequirement": `*:[]string`,
	"discriminator":       `propertyName:string mapping:{}string`,
	"xml":                 `name:string namespace:string prefix:string attribute:boolean wrapped:boolean`,
	"schema": `$ref:string $id:string $anchor:string $schema:string $comment:string $dynamicRef:string $dynamicAnchor:string $defs:{}schema
		allOf:[]schema anyOf:[]schema oneOf:[]schema not:schema if:schema then:schema else:schema dependentSchemas:{}schema
		prefixItems:[]schema items:schema contains:schema properties:{}schema patternProperties:{}schema additionalProperties:schema
		propertyNames:schema unevaluatedItems:schema unevaluatedProperties:schema contentSchema:schema
		type:typeNames enum:[]any multipleOf:number maximum:number exclusiveMaximum:number minimum:number exclusiveMinimum:number
		maxLength:count minLength:count pattern:string maxItems:count minItems:count uniqueItems:boolean maxContains:count
		minContains:count maxProperties:count minProperties:count required:[]string dependentRequired:{}any format:string
		contentEncoding:string contentMediaType:string title:string description:string deprecated:boolean readOnly:boolean
		writeOnly:boolean examples:[]any discriminator:discriminator xml:xml externalDocs:externalDocs`,
}

const headerFields = `$ref:string description:string required:boolean deprecated:boolean style:string explode:boolean
	schema:schema example:any examples:{}example content:{}mediaType`

// kind is one of the objects of OpenAPI.
type kind struct {
	name   string
	fields map[string]field
}

// field is the type of an object's field.
type field struct {
	inList, inMap bool
	// Either object is set, or scalar names the type.
	object *kind
	scalar string
}

var kinds = sync.OnceValue(func() map[string]*kind {
	all := make(map[string]*kind, len(objectFields))
	for name := range objectFields {
		all[name] = &kind{name: name, fields: map[string]field{}}
	}
	for name, declarations := range objectFields {
		for declaration := range strings.FieldsSeq(declarations) {
			fieldName, typeName, _ := strings.Cut(declaration, ":")
			var f field
			typeName, f.inList = strings.CutPrefix(typeName, "[]")
			typeName, f.inMap = strings.CutPrefix(typeName, "{}")
			if f.object = all[typeName]; f.object == nil {
				f.scalar = typeName
			}
			all[name].fields[fieldName] = f
		}
	}
	return all
})

func (k *kind) field(name string) (field, bool) {
	if f, ok := k.fields[name]; ok || isExtension(name) {
		return f, ok
	}
	f, ok := k.fields["*"]
	return f, ok
}

func (k *kind) allowsReference() bool {
	_, ok := k.fields["$ref"]
	return ok
}

// keepsSiblings reports whether fields beside a $ref have a meaning.
func (k *kind) keepsSiblings() bool { return k.name == "schema" || k.name == "pathItem" }

// isLater names the fields of the grammar that OpenAPI 3.1 lacks.
func (k *kind) isLater(name string) bool {
	return k.name == "pathItem" && (name == "query" || name == "additionalOperations")
}

func isExtension(name string) bool { return strings.HasPrefix(name, "x-") }
