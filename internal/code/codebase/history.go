package codebase

import (
	"context"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// Branch gives the name of the branch that is checked out, or nothing.
func (c *Codebase) Branch(ctx context.Context) string {
	name, _ := repository{c.Dir}.run(ctx, "symbolic-ref", "--quiet", "--short", "HEAD") // It fails where there is none.
	return strings.TrimSpace(name)
}

// DocumentAt loads a file as a commit has it, or gives nil.
func (c *Codebase) DocumentAt(ctx context.Context, commit, name string) *pb.Document {
	content, found := repository{c.Dir}.blob(ctx, commit+":./"+name)
	if !found {
		return nil
	}
	return &pb.Document{Path: name, Content: &pb.Document_Data{Data: content}}
}

// Follows reports whether a commit is HEAD or comes before it.
func (c *Codebase) Follows(ctx context.Context, commit string) bool {
	_, err := repository{c.Dir}.run(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, "HEAD")
	return err == nil
}

// Head gives the commit that is checked out, or nothing.
func (c *Codebase) Head(ctx context.Context) string {
	hash, _ := repository{c.Dir}.run(ctx, "rev-parse", "--quiet", "--verify", "HEAD") // It fails where there is none.
	return strings.TrimSpace(hash)
}
