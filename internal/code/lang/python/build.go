package python

import (
	"context"

	"github.com/specreferee/referee/internal/code/toolchain"
)

// Build byte-compiles every file, in memory.
func (Toolchain) Build(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(base)
	outcome := toolchain.Outcome{Tool: "python compile"}
	outcome.Blocked = p.ask(ctx, "compile", p.files, &outcome.Problems)
	for i := range outcome.Problems {
		outcome.Problems[i].Path = p.File(outcome.Problems[i].Path)
	}
	if p.broken != nil {
		outcome.Problems = append(outcome.Problems, *p.broken)
	}
	return outcome
}
