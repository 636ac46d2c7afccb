// Package reviews remembers, outside the judged tree, what a gate has asked a person and what a person has accepted.
package reviews

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
)

// Store keeps the reviews of each code base. There an accepted finding stays among the open ones, for the day that it is revoked.
type Store interface {
	Read(ctx context.Context, codeBase string) (*pb.Reviews, error)
	// Update changes them and saves them, with no other update in between. After an error it saves nothing.
	Update(ctx context.Context, codeBase string, change func(*pb.Reviews) error) error
	// Path is where they are on this machine. It is empty if they are elsewhere.
	Path() string
}

// CodeBase is a folder, or a folder of a repository, whose findings a person may accept.
type CodeBase struct {
	Store Store
	// Name is the folder's real path or, with IsFetched, a repository's name.
	Name      string
	IsFetched bool
}

var fingerprintForm = lazy.Regexp(`^[0-9a-f]{16}$`)

// CheckFingerprints refuses what no finding could have as its fingerprint.
func CheckFingerprints(fingerprints ...string) error {
	for _, fingerprint := range fingerprints {
		if !fingerprintForm().MatchString(fingerprint) {
			return refusal.Invalid("%.40q is no fingerprint; one has 16 of the characters 0-9 and a-f, as the gate prints it", fingerprint)
		}
	}
	return nil
}

// List gives what is open, with what needs a review first, and what is accepted.
func (c CodeBase) List(ctx context.Context) (*pb.Reviews, error) {
	kept, err := c.read(ctx)
	if err != nil {
		return nil, err
	}
	kept.Record = nil
	kept.Open = lists.Filter(kept.GetOpen(), func(open *pb.OpenFinding) bool {
		return acceptanceIn(kept, open.GetFinding().GetFingerprint()) == nil
	})
	slices.SortStableFunc(kept.GetOpen(), func(a, b *pb.OpenFinding) int {
		return cmp.Compare(b.GetFinding().GetReview(), a.GetFinding().GetReview())
	})
	return kept, nil
}

// Accept takes only a finding that a gate has shown, so that nothing is accepted unseen or ahead of time.
func (c CodeBase) Accept(ctx context.Context, fingerprint, who string) (given *pb.Acceptance, err error) {
	if err := CheckFingerprints(fingerprint); err != nil {
		return nil, err
	}
	err = c.update(ctx, func(kept *pb.Reviews) error {
		if given = acceptanceIn(kept, fingerprint); given != nil {
			return nil
		}
		finding := findingIn(kept, fingerprint)
		if finding == nil {
			return refusal.Invalid("the latest gate or check of this code base left no finding %s to accept", fingerprint)
		}
		given = acceptanceOf(finding, who)
		given.AcceptTime, kept.Accepted = timestamppb.Now(), append(kept.Accepted, given)
		return nil
	})
	return given, err
}

// Revoke takes an acceptance back, and gives it.
func (c CodeBase) Revoke(ctx context.Context, fingerprint string) (revoked *pb.Acceptance, err error) {
	if err := CheckFingerprints(fingerprint); err != nil {
		return nil, err
	}
	err = c.update(ctx, func(kept *pb.Reviews) error {
		if revoked = acceptanceIn(kept, fingerprint); revoked == nil {
			return refusal.Invalid("no finding %s is accepted in this code base", fingerprint)
		}
		kept.Accepted = lists.Filter(kept.GetAccepted(), func(other *pb.Acceptance) bool { return other != revoked })
		return nil
	})
	return revoked, err
}

func acceptanceOf(finding *pb.Finding, who string) *pb.Acceptance {
	return &pb.Acceptance{
		Fingerprint: finding.GetFingerprint(), Rule: finding.GetRule(), Message: finding.GetMessage(),
		Location: finding.GetLocation(), AcceptedBy: who,
	}
}

func acceptanceIn(kept *pb.Reviews, fingerprint string) *pb.Acceptance {
	return lists.Find(kept.GetAccepted(), func(given *pb.Acceptance) bool { return given.GetFingerprint() == fingerprint })
}

func findingIn(kept *pb.Reviews, fingerprint string) *pb.Finding {
	return lists.Find(kept.GetOpen(), func(open *pb.OpenFinding) bool {
		return open.GetFinding().GetFingerprint() == fingerprint
	}).GetFinding()
}

func (c CodeBase) read(ctx context.Context) (*pb.Reviews, error) {
	if err := c.checkApart(); err != nil {
		return nil, err
	}
	return c.Store.Read(ctx, c.Name)
}

func (c CodeBase) update(ctx context.Context, change func(*pb.Reviews) error) error {
	if err := c.checkApart(); err != nil {
		return err
	}
	return c.Store.Update(ctx, c.Name, change)
}

// checkApart refuses a store that a change could write: one in the folder, or in the repository around it.
func (c CodeBase) checkApart() error {
	if c.IsFetched || c.Store.Path() == "" {
		return nil
	}
	top := cmp.Or(lists.Find(upFrom(c.Name), isRepository), c.Name)
	for _, place := range upFrom(c.Store.Path()) {
		resolved, _ := filepath.EvalSymlinks(place) // Empty for a folder that is yet to be made.
		if slices.ContainsFunc(upFrom(resolved), func(folder string) bool { return workspace.SameFile(folder, top) }) {
			return refusal.Invalid("acceptances in %s are not read, since it lies inside the judged tree, where a change could write them; "+
				"move it out with XDG_STATE_HOME, or a server's with --database", c.Store.Path())
		}
	}
	return nil
}

func isRepository(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}

// upFrom gives an absolute path, and then each folder above it.
func upFrom(path string) (paths []string) {
	for ; path != "" && !slices.Contains(paths, path); path = filepath.Dir(path) {
		paths = append(paths, path)
	}
	return paths
}
