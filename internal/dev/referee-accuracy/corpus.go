package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// example is an English spec with the operations that its project published.
type example struct {
	// owner is the account of its repository. One owner's specs are alike, so they are left out of a fit together.
	owner      string
	source     *pb.Source
	candidates []infer.Candidate
	published  purposes
	references []*openapi.Document
}

// purposes counts different routes by what they do.
type purposes map[string]int

func purposesOf(routes []infer.Route) purposes {
	counts, seen := purposes{}, map[string]bool{}
	for _, route := range routes {
		key := strings.Replace(route.Key(), "PUT ", "PATCH ", 1)
		if !seen[key] && !text.OneOf(route.Method, "HEAD", "OPTIONS") {
			seen[key] = true
			counts[route.Purpose()]++
		}
	}
	return counts
}

// readCorpus reads folders named OWNER--REPOSITORY--FEATURE, each with a spec.md and reference*.yaml.
func readCorpus(ctx context.Context, corpus string) (examples []example, err error) {
	specs, _ := filepath.Glob(filepath.Join(corpus, "*", "spec.md")) // Only a bad pattern fails, and then none is found.
	for _, path := range specs {
		folder := filepath.Dir(path)
		references, err := readReferences(ctx, folder)
		if err != nil {
			return nil, err
		}
		document, err := readDocument(path)
		if err != nil {
			return nil, err
		}
		published := lists.Map(lists.FlatMap(references, operationsOf), routeOf)
		if len(published) == 0 || !english.Split(string(document.GetData())).IsEnglish() {
			continue
		}
		source, err := spec.Read(ctx, document)
		if err != nil {
			return nil, err
		}
		owner, _, _ := strings.Cut(filepath.Base(folder), "--")
		examples = append(examples, example{owner, source, infer.Propose(source), purposesOf(published), references})
	}
	if len(examples) == 0 {
		return nil, fmt.Errorf("%s has no English spec with a reference contract", corpus)
	}
	return examples, nil
}

func readReferences(ctx context.Context, folder string) (contracts []*openapi.Document, err error) {
	references, _ := filepath.Glob(filepath.Join(folder, "reference*"))
	for _, path := range references {
		document, err := readDocument(path)
		if err != nil {
			return nil, err
		}
		contract, err := openapi.Load(ctx, document, nil)
		if err != nil {
			return nil, err
		}
		contracts = append(contracts, contract)
	}
	return contracts, nil
}

func operationsOf(contract *openapi.Document) []*openapi.Operation { return contract.Operations }

func routeOf(operation *openapi.Operation) infer.Route {
	return infer.Route{Method: operation.Model.GetMethod(), Path: operation.Model.GetPath()}
}

func readDocument(path string) (*pb.Document, error) {
	data, err := os.ReadFile(path)
	return &pb.Document{Path: path, Content: &pb.Document_Data{Data: data}}, err
}
