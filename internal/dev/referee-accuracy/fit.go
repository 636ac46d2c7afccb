package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/optimize"

	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/rank"
)

// penalty pulls weights toward 0, since there are few specs to learn from.
const penalty = 1.5

// sample is one outcome to learn from.
type sample struct {
	features rank.Features
	holds    bool
}

// samples says of each noun whether it is a resource, and of each operation on a resource whether it was published.
func (e example) samples() (samples []sample) {
	isResource, seen := map[string]bool{"": true}, map[string]bool{"": true}
	for _, c := range e.candidates {
		isResource[c.Noun] = isResource[c.Noun] || e.published[c.Purpose()] > 0 && c.OfOperation.Group == infer.StandardGroup
	}
	for _, c := range e.candidates {
		if !seen[c.Noun] {
			seen[c.Noun], samples = true, append(samples, sample{c.OfNoun, isResource[c.Noun]})
		}
		if isResource[c.Noun] {
			samples = append(samples, sample{c.OfOperation, e.published[c.Purpose()] > 0})
		}
	}
	return samples
}

// fit finds the weights of least loss. The groups share no feature, so one search fits them all.
func fit(examples []example) (rank.Model, error) {
	r := regression{index: map[string]int{}, isConstant: map[string]bool{}}
	for _, e := range examples {
		r.samples = append(r.samples, e.samples()...)
	}
	for _, s := range r.samples {
		for _, feature := range s.features.All {
			r.isConstant[feature.Name] = feature.Name == s.features.Group
		}
	}
	r.names = slices.Sorted(maps.Keys(r.isConstant))
	for i, name := range r.names {
		r.index[name] = i
	}
	problem := optimize.Problem{
		Func: func(weights []float64) float64 { return r.loss(make([]float64, len(weights)), weights) },
		Grad: func(gradient, weights []float64) { r.loss(gradient, weights) },
	}
	result, err := optimize.Minimize(problem, make([]float64, len(r.names)), &optimize.Settings{GradientThreshold: 1e-4}, &optimize.BFGS{})
	if err != nil {
		return nil, err
	}
	model := rank.Model{}
	for i, name := range r.names {
		model[name] = math.Round(100*result.X[i])/100 + 0 // Adding 0 turns -0 into 0.
	}
	return model, nil
}

// written gives a model as weights.txt has it.
func written(model rank.Model) string {
	var text strings.Builder
	text.WriteString("# Written by `make weights`. Each line has a feature and its weight.\n")
	for _, name := range slices.Sorted(maps.Keys(model)) {
		fmt.Fprintf(&text, "%s %.2f\n", name, model[name])
	}
	return text.String()
}

type regression struct {
	samples    []sample
	names      []string
	index      map[string]int
	isConstant map[string]bool
}

// loss gives the log loss with the penalty, and fills in its gradient.
func (r regression) loss(gradient, weights []float64) (loss float64) {
	for i, name := range r.names {
		pull := penalty
		if r.isConstant[name] {
			pull = penalty / 100
		}
		loss, gradient[i] = loss+pull*weights[i]*weights[i]/2, pull*weights[i]
	}
	for _, s := range r.samples {
		sum, outcome := 0.0, 0.0
		for _, feature := range s.features.All {
			sum += weights[r.index[feature.Name]] * feature.Value
		}
		if s.holds {
			outcome = 1
		}
		loss += math.Log1p(math.Exp(sum)) - outcome*sum
		for _, feature := range s.features.All {
			gradient[r.index[feature.Name]] += (1/(1+math.Exp(-sum)) - outcome) * feature.Value
		}
	}
	return loss
}
