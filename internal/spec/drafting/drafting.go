// Package drafting is what the behavior engine and a language model's client say to each other about steps.
package drafting

import pb "github.com/specreferee/referee/gen/referee/v1"

// Draft is a model's steps for a clause.
type Draft struct {
	Clause, Model string
	Steps         []string
}

// Brief is what a model is told of a contract, with secrets masked.
type Brief struct {
	Text, TargetType      string
	Variables, Operations []string
	// Open holds the clauses that await steps.
	Open []*pb.Clause
	// Offer keeps a draft, or says why not. Drafts must come in the order of Open.
	Offer func(Draft) (cause string)
	// Mask takes the contract's secrets out of a text.
	Mask func(string) string
}
