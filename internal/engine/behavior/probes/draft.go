// Package probes writes a behavior contract from an OpenAPI document: a clause
// for each operation, and anti-cheat probes for each resource.
package probes

import (
	"cmp"
	"math/rand/v2"
	"net/url"
	"strings"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/spec/openapi"
)

type drafter struct {
	*pb.ValidateBehaviorRequest
	// seed and today decide the values that no placeholder gives: numbers, dates and texts with a pattern.
	seed  int64
	today time.Time
	*schema.Reader
	contract   *behaviordoc.Contract
	operations []*operation
	// resources are in the document's order, and owners finds one by the shape of a path that ends in its id.
	resources []*resource
	owners    map[string]*resource
	// byStem finds one that can be created or listed by its folded singular.
	byStem map[string]*resource
	// itemShapes holds the shape of each path's start that a parameter follows.
	itemShapes map[string]bool
	// reads finds a GET by the shape of its path.
	reads map[string]*operation
	// base is the path that the document's server puts before each of its own.
	base string
	// signIn holds the steps that get a credential again after a restart.
	signIn        []string
	hasCredential bool
	random        *rand.Rand
	spanCount     int
}

// Draft writes the contract. The error is a refusal.
func Draft(document *openapi.Document, request *pb.ValidateBehaviorRequest, seed int64, today time.Time) (*behaviordoc.Contract, error) {
	if !strings.HasPrefix(document.Root.Get("openapi").Text(), "3") || len(document.Operations) == 0 {
		return nil, refusal.In(refusal.DocumentMalformed, request.GetOpenapi().GetPath(), "is no OpenAPI 3 document with operations")
	}
	if len(document.Dangling) > 0 && document.Dangling[0].Operation != nil {
		return nil, refusal.At(refusal.DocumentMalformed, document.Dangling[0].Ref.Location(),
			"the reference leads nowhere: %s", document.Dangling[0].Cause)
	}
	if request.GetUrl() == "" {
		return nil, refusal.Invalid("give --url, the URL at which the API answers; the document's own servers are never called unasked")
	}
	title := cmp.Or(document.Root.Get("info", "title").Text(), "the API")
	d := &drafter{ValidateBehaviorRequest: request, Reader: schema.NewReader(document), seed: seed, today: today}
	d.random = rand.New(rand.NewPCG(uint64(seed), 0))
	d.contract = &behaviordoc.Contract{
		Title:   "Behavior of " + title,
		Goal:    "Each operation does what the OpenAPI document says, and what is stored is really there.",
		OpenAPI: request.GetOpenapi().GetPath(),
		Target:  &pb.Target{Type: pb.TargetType_TARGET_TYPE_API, Url: request.GetUrl(), Launch: request.GetLaunch()},
	}
	d.base = d.basePath()
	d.findResources()
	if err := d.addSetup(); err != nil {
		return nil, err
	}
	d.addOperations()
	d.addProbes()
	return d.contract, nil
}

// basePath is that of the first server, unless the target's URL has a path of its own.
func (d *drafter) basePath() string {
	if _, address, _ := strings.Cut("//"+d.GetUrl(), "://"); strings.Contains(strings.TrimRight(address, "/"), "/") {
		return ""
	}
	for _, server := range d.Root.Get("servers").Items() {
		written := server.Get("url").Text()
		for name, variable := range server.Get("variables").Pairs() {
			written = strings.ReplaceAll(written, "{"+name.Text()+"}", variable.Get("default").Text())
		}
		if address, err := url.Parse(written); err == nil && strings.HasPrefix(address.Path, "/") {
			return strings.TrimRight(address.EscapedPath(), "/")
		}
		break
	}
	return ""
}
