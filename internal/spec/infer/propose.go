package infer

import (
	"maps"
	"slices"

	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/infer/rank"
)

// Candidate is an operation that a spec may mean, and does not spell out.
type Candidate struct {
	Route
	// Noun is the word of its resource, and OfNoun what speaks for that being one. A customary route has neither.
	Noun   string
	OfNoun rank.Features
	// OfOperation is what speaks for this operation, given that its noun is a resource.
	OfOperation rank.Features

	home     int
	isStated bool
}

// The groups of features. Each has weights of its own.
const (
	NounGroup = "noun"
	// StandardGroup is for listing, reading, creating, changing and removing, and ActionGroup for any other verb.
	StandardGroup = "standard"
	ActionGroup   = "action"
	CustomGroup   = "custom"
)

func (c Candidate) probability(model rank.Model) float64 {
	if c.Noun == "" {
		return model.Probability(c.OfOperation)
	}
	return model.Probability(c.OfNoun) * model.Probability(c.OfOperation)
}

// propose gives every stated operation, and for each noun that may be a resource the standard ones and those of its verbs.
func (s *survey) propose() (candidates []Candidate) {
	most, ofNoun := 1, map[string]rank.Features{}
	words := slices.DeleteFunc(slices.Sorted(maps.Keys(s.nouns)), func(word string) bool { return !s.mayBeResource(word) })
	for _, word := range words {
		if !english.Actor.Has(word) && !english.System.Has(word) {
			most = max(most, s.nouns[word].counts[anywhere])
		}
	}
	for _, word := range words {
		ofNoun[word] = s.nounFeatures(word, most)
		for _, route := range managing(s.targetFor(word)) {
			s.operation(route, word)
		}
	}
	for _, op := range s.operations {
		features, isProposed := ofNoun[op.noun]
		home := op.home
		if noun := s.nouns[op.noun]; isProposed && op.fit < offersIt && noun.fit > op.fit {
			home = noun.home
		}
		if (isProposed || op.noun == "") && home >= 0 && op.counts[spelled] == 0 {
			candidates = append(candidates, Candidate{op.route, op.noun, features, s.operationFeatures(op), home, op.fit == statesIt})
		}
	}
	return candidates
}

func (s *survey) mayBeResource(word string) bool {
	const often = 4
	counts := s.nouns[word].counts
	return word != "" && (s.byLastWord[word] != nil || s.nouns[word].fit >= statesAnother || counts[plural] > 1 ||
		counts[inTitle] > 0 && counts[anywhere] >= often)
}

// nounFeatures compares a noun with the most mentioned one, so that a long spec does not make every noun likely.
func (s *survey) nounFeatures(word string, most int) rank.Features {
	features, counts := rank.Of(NounGroup), s.nouns[word].counts
	for _, name := range []string{inTitle, inStory, inWhen, plural, indefinite, stated, spelled, string(Read), string(Create)} {
		features.Count(name, counts[name])
	}
	features.Add("share-of-mentions", min(float64(counts[anywhere])/float64(most), 1))
	if r := s.byLastWord[word]; r != nil {
		features.Flag("entity", true)
		features.Flag("entity-of-one-word", len(r.name) == 1)
		features.Add("entity-listed-early", 1/float64(r.place+1))
	}
	features.Flag("actor", english.Actor.Has(word))
	features.Flag("attribute", english.Attribute.Has(word))
	features.Flag("machinery", english.NotResource.Has(word))
	features.Count("others-spelled", s.spelled)
	return features
}

func (s *survey) operationFeatures(op *tally) rank.Features {
	route, counts := op.route, op.counts
	last := english.Name(segments(route.Path)).Head()
	features := rank.Of(StandardGroup)
	switch {
	case op.noun == "":
		features = rank.Of(CustomGroup)
	case !isParameter(last) && english.Singular(english.NameOf(last).Head()) != op.noun:
		features = rank.Of(ActionGroup)
	case route.Many:
		features.Flag("list", true)
	case route.Kind == End:
		features.Flag(string(Remove), true)
	case route.Kind.reads():
		features.Count("read-of-what-changes", s.nouns[op.noun].counts[string(Change)]+s.nouns[op.noun].counts[string(Remove)])
	default:
		features.Flag(string(route.Kind), true)
	}
	features.Count(stated, counts[stated])
	features.Count(unasked, counts[unasked])
	features.Count("asked", counts[inTitle]+counts[inStory]+counts[inOffer]+counts[inWhen])
	features.Count(elsewhere, counts[elsewhere])
	features.Count("others-spelled", s.spelled)
	return features
}
