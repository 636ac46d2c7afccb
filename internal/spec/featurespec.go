package spec

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
)

// featureReader fills src from the outline of a feature spec.
type featureReader struct {
	ctx  context.Context
	src  *pb.Source
	root *section

	requirementOf map[*markdown.Block]string // The id that an item or a row declares.
	setAside      map[*markdown.Block]bool   // Its lead-in sets it aside.
	declaredIDs   map[string]string          // The ids as written, by their folded form.
	hasSeenNote   bool                       // Only the first "Note" among the entities may be one.
	latest        outlineState               // The last scenario that was kept.
}

func readFeatureSpec(ctx context.Context, path, text, frontMatterTitle string) (*pb.Source, error) {
	blocks, err := markdown.ParseProse(ctx, path, text)
	if err != nil {
		return nil, err
	}
	var retired retirement
	blocks = retired.drop(blocks)
	src := &pb.Source{Kind: pb.SourceKind_SOURCE_KIND_FEATURE_SPEC, Path: path}
	r := featureReader{
		ctx: ctx, src: src, root: outline(blocks),
		requirementOf: map[*markdown.Block]string{}, setAside: map[*markdown.Block]bool{}, declaredIDs: map[string]string{},
	}
	r.readRequirements()
	r.readEntities()
	if len(src.GetEntities()) == 0 {
		r.readGlossaries()
	}
	r.readScenarios(r.root, setting{})
	r.readEndpoints()
	r.walk(r.readEdgeCases)
	r.noteSkipped(text, retired.blocks)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(src.GetRequirements())+len(src.GetEntities())+len(src.GetScenarios()) == 0 {
		return nil, refusal.In(refusal.SourceInvalid, path, "nothing can be extracted; looked for requirements "+
			"(FR-001 ids, Requirement headings, user stories, sentences with must, shall or can), routes (GET /orders), a Key Entities section, "+
			"Given/When/Then scenarios, and a use case's YAML (work_type: USE_CASE)")
	}
	src.Title = cmp.Or(r.title(), titleLabel().ReplaceAllString(frontMatterTitle, ""), titleFromPath(path))
	src.UnparsedSections, _ = r.unparsed(r.root)
	for _, heading := range retired.headings {
		title := strings.TrimSpace(heading.Text.Plain + " " + heading.Text.Struck)
		src.UnparsedSections = append(src.UnparsedSections, &pb.Passage{Text: title, Location: heading.In(path)})
	}
	slices.SortStableFunc(src.GetUnparsedSections(), func(a, b *pb.Passage) int {
		return cmp.Compare(a.GetLocation().GetLine(), b.GetLocation().GetLine())
	})
	return src, nil
}

func (r *featureReader) walk(visit func(*section) bool) {
	r.root.walk(func(s *section) bool { return r.ctx.Err() == nil && visit(s) })
}

var genericTitle = lazy.Regexp(`^(?i:requirements?(?: document)?|(?:feature )?spec(?:ification)?|要件定義書?|需求文档)$`)

// title gives the first top heading, unless it would suit any spec.
func (r *featureReader) title() string {
	for _, s := range r.root.children {
		if s.level == 1 {
			s.read = true
			return genericTitle().ReplaceAllString(titleLabel().ReplaceAllString(s.title.Plain, ""), "")
		}
	}
	return ""
}

// titleFromPath takes the file's name alone, so that the result is the same from any folder.
func titleFromPath(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return cmp.Or(strings.Trim(name, "."), "spec")
}

func (r *featureReader) readEdgeCases(s *section) bool {
	if s.topic != topicEdgeCases {
		return true
	}
	add := func(at markdown.Position, lines []string) {
		if len(lines) > 0 {
			s.read = true
			r.src.EdgeCases = append(r.src.EdgeCases, &pb.Passage{Text: strings.Join(lines, " "), Location: at.In(r.src.GetPath())})
		}
	}
	if !s.ownTopic && strings.HasSuffix(s.title.Plain, "?") {
		add(s.Position, append([]string{s.title.Plain}, markdown.Flatten(s.blocks)...))
		return true
	}
	for _, block := range s.blocks {
		cases := []*markdown.Block{block}
		if block.Kind == markdown.Grid {
			cases = block.Children[1:]
		}
		for _, one := range cases {
			add(one.Position, linesOf(one))
		}
	}
	return true
}

// unparsed lists the highest headings under s that have content of which
// nothing was read, and reports whether anything in or under s was.
func (r *featureReader) unparsed(s *section) (headings []*pb.Passage, read bool) {
	read = s.read
	for _, child := range s.children {
		below, childRead := r.unparsed(child)
		read = read || childRead
		if childRead {
			headings = append(headings, below...)
		} else if !child.isLabel() && len(child.blocks)+len(child.children) > 0 {
			headings = append(headings, &pb.Passage{Text: child.title.Plain, Location: child.In(r.src.GetPath())})
		}
	}
	return headings, read
}
