package features

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// Contract is an OpenAPI document of the code base.
type Contract struct {
	*openapi.Document
	Path string
	// Owners counts the features that it is taken to serve.
	Owners int

	schemas map[string][]openapi.Value
}

// FindContracts gives each feature the contracts that name it or lie in its folder, or else those that belong to none.
func (s *Set) FindContracts(ctx context.Context) {
	var documents []*openapi.Document
	documents, s.UnreadContracts = parity.Contracts(ctx, s.code)
	var common []*Contract
	candidates := newOwners(s.Features)
	for _, document := range documents {
		c := &Contract{Document: document, Path: document.Root.Location().GetPath()}
		if owner := candidates.of(c); owner != nil {
			owner.Contracts, c.Owners = append(owner.Contracts, c), 1
		} else if !c.Root.Get("info", "x-source-use-case").Exists() {
			common = append(common, c)
		}
	}
	sharers := 0
	for _, f := range s.Features {
		if f.Contracts == nil {
			f.Contracts = common
			sharers++
		}
	}
	for _, c := range common {
		c.Owners = sharers
	}
}

// owners finds the source that a contract belongs to.
type owners struct {
	useCases map[string]*Feature
	// byFolder holds the specs. byEnding holds them by each ending of their paths, and byTitle by that and their titles.
	byFolder, byEnding map[string][]*Feature
	byTitle            map[[2]string][]*Feature
}

func newOwners(features []*Feature) *owners {
	o := &owners{map[string]*Feature{}, map[string][]*Feature{}, map[string][]*Feature{}, map[[2]string][]*Feature{}}
	for _, s := range slices.Backward(features) {
		o.useCases[ids.Key(s.GetId())] = s
	}
	for _, s := range features {
		if s.IsUseCase() {
			continue
		}
		folder := path.Dir(s.GetPath())
		o.byFolder[folder] = append(o.byFolder[folder], s)
		for ending := range Endings(s.GetPath()) {
			titled := [2]string{ending, s.GetTitle()}
			o.byEnding[ending], o.byTitle[titled] = append(o.byEnding[ending], s), append(o.byTitle[titled], s)
		}
	}
	return o
}

// of prefers the nearest spec in a folder above the contract, and then the only one that it names.
func (o *owners) of(c *Contract) *Feature {
	info := c.Root.Get("info")
	if useCase := info.Get("x-source-use-case").Text(); useCase != "" {
		return o.useCases[ids.Key(useCase)]
	}
	named := openapi.CleanPath(info.Get("x-source-spec").Text())
	for folder := c.Path; folder != path.Dir(folder); {
		folder = path.Dir(folder)
		beside := o.byFolder[folder]
		at := slices.IndexFunc(beside, func(s *Feature) bool { return strings.HasSuffix("/"+s.GetPath(), "/"+named) })
		if at < 0 {
			at = slices.IndexFunc(beside, func(s *Feature) bool { return IsSpecName(path.Base(s.GetPath())) })
		}
		if at >= 0 {
			return beside[at]
		}
	}
	if titled := o.byTitle[[2]string{named, info.Get("title").Text()}]; len(titled) > 0 {
		return titled[len(titled)-1]
	}
	if namesakes := o.byEnding[named]; len(namesakes) == 1 {
		return namesakes[0]
	}
	return nil
}

// Schemas gives its named schemas by their folded names.
func (c *Contract) Schemas() map[string][]openapi.Value {
	if c.schemas == nil {
		c.schemas = map[string][]openapi.Value{}
		for name, schema := range c.Root.Get("components", "schemas").Pairs() {
			folded := text.Fold(name.Text())
			c.schemas[folded] = append(c.schemas[folded], schema)
		}
	}
	return c.schemas
}
