// Package features finds what a repository asks for: its specs with their requirements, scenarios, tasks, pins and contracts,
// as Spec Kit, Kiro and OpenSpec lay them out. The check, the trace and the gate all read them here.
package features

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/pins"
)

// Set is all the features of a code base.
type Set struct {
	Features []*Feature
	// Tasks holds those of every tasks file, also of one with no spec beside it.
	Tasks []*Task
	// Passed holds the files that are named as specs are, and give no feature.
	Passed, UnreadTasks []PassedOver
	UnreadContracts     []error
	// Replaced holds the requirements of main specs that an open OpenSpec change removes or restates.
	Replaced []*Requirement
	// Notices are about stale and unused pins.
	Notices []*pb.Finding
	// Linker finds the ids of all features in code.
	Linker *links.Linker

	code     *codebase.Codebase
	byFolder map[string][]*Feature
	files    func() taskFiles
}

// PassedOver is a file or a folder that was left out or, if it has an error, could not be read.
type PassedOver struct {
	Path   string
	Reason pb.Reason
	Cause  string
	Err    error
}

// Find reads the specs and tasks of a code base. With no spec it gives a refusal, and the set all the same.
func Find(ctx context.Context, code *codebase.Codebase) (*Set, error) {
	s := &Set{code: code, byFolder: map[string][]*Feature{}}
	s.files = sync.OnceValue(s.knownFiles)
	for _, name := range code.Files {
		if naming := namingOf(name); (naming != noSource || s.isLoneSpec(name)) && !s.isCompanion(name) {
			s.take(ctx, name, naming)
		}
	}
	s.applyDeltas()
	var specs []*links.Spec
	linked := map[string]*links.Spec{}
	for _, f := range s.Features {
		if f.Linked = linked[f.CapabilityPath()]; f.Linked == nil {
			f.Linked = &links.Spec{Names: []string{cmp.Or(f.Capability, f.Name)}}
			specs, linked[f.CapabilityPath()] = append(specs, f.Linked), f.Linked
		}
		f.nameRequirements()
		s.byFolder[f.Folder] = append(s.byFolder[f.Folder], f)
	}
	s.Linker = links.New(specs)
	s.findTasks(ctx)
	if len(s.Features) == 0 {
		none := refusal.At(refusal.DocumentMissing, nil,
			"no requirements were found; Referee looks for spec.md, requirements.md or bugfix.md under specs/, specs/*.md and UC-* use cases")
		return s, cmp.Or(append(s.Unread(), ctx.Err(), none)...)
	}
	return s, ctx.Err()
}

var obliges = lazy.Regexp(`\b(?:MUST|SHALL)\b|(?m)^work_type:`)

func (s *Set) take(ctx context.Context, name string, naming naming) {
	if folder := s.archiveAround(name); folder != "" {
		s.Passed = append(s.Passed, PassedOver{Path: folder + "/", Reason: pb.Reason_REASON_RETIRED, Cause: "it holds archived specs"})
		return
	}
	f, err := s.read(ctx, name)
	text, unreadable := s.code.Read(name)
	isMeant := naming == sureSource || unreadable != nil || obliges().MatchString(text)
	switch {
	case isBlankForm(name, f):
		s.Passed = append(s.Passed, PassedOver{Path: name, Reason: pb.Reason_REASON_TEMPLATE, Cause: "it is a blank form"})
	case err == nil && len(f.Requirements)+len(f.Retired)+len(f.renamed) > 0:
		s.Features = append(s.Features, f)
	case err != nil && (f != nil || isMeant && !refusal.Has(err, refusal.SourceInvalid)):
		s.Passed = append(s.Passed, PassedOver{name, pb.Reason_REASON_MALFORMED, CauseOf(name, err), err})
	case isMeant:
		err = cmp.Or(err, error(refusal.In(refusal.DocumentMissing, name, "no requirements were found in it")))
		s.Passed = append(s.Passed, PassedOver{name, pb.Reason_REASON_NOT_UNDERSTOOD, CauseOf(name, err), err})
	}
}

// CauseOf words an error without the name of the file that it is listed under.
func CauseOf(name string, err error) string {
	if refused, ok := errors.AsType[*refusal.Error](err); ok && refused.Location.GetPath() == name && refused.Location.GetLine() == 0 {
		return refused.Message
	}
	return err.Error()
}

// Unread gives the error of each spec that could not be read.
func (s *Set) Unread() (errs []error) {
	for _, file := range s.Passed {
		if file.Err != nil {
			errs = append(errs, file.Err)
		}
	}
	return errs
}

// MayBeSpec reports whether a file's name and place are those of a spec.
func MayBeSpec(name string) bool { return namingOf(name) != noSource }

// AreIDsUnique reports whether no two features have one of some ids, so that a shared contract may cite them.
func (s *Set) AreIDsUnique(cited []string) bool {
	return !slices.ContainsFunc(cited, func(id string) bool {
		return lists.Count(s.Features, func(f *Feature) bool { return f.byKey[ids.Key(id)] != nil }) > 1
	})
}

// IsOfFeature reports whether they are surely those of a spec, or of its tasks or pins.
func IsOfFeature(name string) bool {
	return namingOf(name) == sureSource || IsTasksFile(name) || path.Base(name) == pins.FileName
}
