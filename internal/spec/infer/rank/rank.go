// Package rank gives a candidate its probability, by logistic regression over named features.
package rank

import (
	_ "embed"
	"fmt"
	"math"
	"strings"
	"sync"
)

// Feature is one named fact about a candidate.
type Feature struct {
	Name  string
	Value float64
}

// Features are the facts that one probability rests on. Each name starts with that of their Group.
type Features struct {
	Group string
	All   []Feature
}

// Of starts the features of a group, with its constant.
func Of(group string) Features { return Features{Group: group, All: []Feature{{group, 1}}} }

// Add notes a measure.
func (f *Features) Add(name string, value float64) {
	if value != 0 {
		f.All = append(f.All, Feature{f.Group + "." + name, value})
	}
}

// Flag notes a fact, if it holds.
func (f *Features) Flag(name string, holds bool) {
	if holds {
		f.Add(name, 1)
	}
}

// Count notes a count, of which each further one says less.
func (f *Features) Count(name string, count int) { f.Add(name, math.Log1p(float64(count))) }

// Model has the weight of each feature.
type Model map[string]float64

// Probability is rounded, so that the last bits of one machine's arithmetic decide nothing.
func (m Model) Probability(features Features) float64 {
	const steps = 1000
	sum := 0.0
	for _, feature := range features.All {
		sum += m[feature.Name] * feature.Value
	}
	return math.Round(steps/(1+math.Exp(-sum))) / steps
}

//go:embed weights.txt
var weights string

// Fitted gives the model that Referee is built with.
var Fitted = sync.OnceValue(func() Model {
	model := Model{}
	for line := range strings.Lines(weights) {
		var feature Feature
		if _, err := fmt.Sscan(line, &feature.Name, &feature.Value); err == nil {
			model[feature.Name] = feature.Value
		}
	}
	return model
})
