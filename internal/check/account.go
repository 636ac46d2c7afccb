package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/text"
)

// Short names for the kinds of item.
const (
	File        = pb.ItemKind_ITEM_KIND_FILE
	Spec        = pb.ItemKind_ITEM_KIND_SPEC
	Requirement = pb.ItemKind_ITEM_KIND_REQUIREMENT
	Task        = pb.ItemKind_ITEM_KIND_TASK
	Clause      = pb.ItemKind_ITEM_KIND_CLAUSE
	Operation   = pb.ItemKind_ITEM_KIND_OPERATION
	Scenario    = pb.ItemKind_ITEM_KIND_SCENARIO
	Function    = pb.ItemKind_ITEM_KIND_FUNCTION
	GivenReport = pb.ItemKind_ITEM_KIND_REPORT
)

// Item is one thing in a run's scope. Its kind, its name and its location's file identify it.
type Item struct {
	Kind     pb.ItemKind
	Name     string
	Location *pb.Location
}

// FileItem gives the item of a file or folder.
func FileItem(path string) Item {
	return Item{Kind: File, Name: path, Location: &pb.Location{Path: path}}
}

type itemKey struct {
	kind       pb.ItemKind
	path, name string
}

func (i Item) key() itemKey { return itemKey{i.Kind, i.Location.GetPath(), i.Name} }

// Expect puts an item in the check's scope. Unless the check then says what
// became of it, it is unread, so that no check passes by forgetting something.
func (p *Pass) Expect(item Item) {
	if _, known := p.account[item.key()]; !known {
		p.Unread(item, pb.Reason_REASON_NOT_REACHED, "the check ended before it came to it", "")
	}
}

// Judged records that the check read the item and judged it, for better or worse.
func (p *Pass) Judged(item Item) { p.record(item, nil) }

// LeftOut records that the item is not judged, at the user's word.
func (p *Pass) LeftOut(item Item, reason pb.Reason, cause string) {
	p.record(item, &pb.Omission{Disposition: pb.Disposition_DISPOSITION_LEFT_OUT, Reason: reason, Cause: cause})
}

// Forgone records an unread item that makes a pass conditional: one that is
// withheld for the target's safety, or that the check can do without.
func (p *Pass) Forgone(item Item, reason pb.Reason, cause, remedy string) {
	p.record(item, &pb.Omission{Disposition: pb.Disposition_DISPOSITION_FORGONE, Reason: reason, Cause: cause, Remedy: remedy})
}

// Unread records an item that the check needs and could not read, which blocks
// it. The remedy says how to have the item read, or how to exclude it.
func (p *Pass) Unread(item Item, reason pb.Reason, cause, remedy string) {
	p.record(item, &pb.Omission{Disposition: pb.Disposition_DISPOSITION_UNREAD, Reason: reason, Cause: cause, Remedy: remedy})
}

// AdoptOmission records what another engine's account says of an item.
func (p *Pass) AdoptOmission(omission *pb.Omission) {
	own := proto.CloneOf(omission)
	own.CheckIds = nil
	p.record(Item{omission.GetKind(), omission.GetName(), omission.GetLocation()}, own)
}

// record keeps the gravest thing that is said of an item.
func (p *Pass) record(item Item, omission *pb.Omission) {
	if p.account == nil {
		p.account = map[itemKey]*pb.Omission{}
	}
	earlier := p.account[item.key()]
	isSettled := earlier != nil && earlier.GetReason() != pb.Reason_REASON_NOT_REACHED
	if isSettled && earlier.GetDisposition() >= omission.GetDisposition() {
		return
	}
	if omission != nil {
		omission.Kind, omission.Name, omission.Location = item.Kind, item.Name, item.Location
	}
	p.account[item.key()] = omission
}

// closeAccount masks the check's omissions, and lets the unread ones bear on its status and evidence.
func (p *Pass) closeAccount() {
	var unread []*pb.Omission
	for _, omission := range p.account {
		if omission == nil {
			continue
		}
		omission.Name, omission.Cause = redact.Text(omission.GetName()), redact.Text(omission.GetCause())
		omission.Remedy = redact.Text(omission.GetRemedy())
		if omission.GetDisposition() != pb.Disposition_DISPOSITION_LEFT_OUT {
			unread = append(unread, omission)
		}
	}
	if len(unread) == 0 {
		return
	}
	result, gravest := p.result, slices.MinFunc(unread, compareOmissions)
	isNeeded := gravest.GetDisposition() == pb.Disposition_DISPOSITION_UNREAD
	if isNeeded && result.GetStatus() == pb.Status_STATUS_SKIP {
		result.Evidence = "" // What was not read may be just what the check applies to.
	}
	if !text.ContainsAny(result.GetEvidence(), gravest.GetCause(), gravest.GetName()+" was not judged") {
		result.Evidence = withUnread(result.GetEvidence(), gravest, len(unread)-1)
	}
	if isNeeded {
		result.Status = pb.Status_STATUS_BLOCKED
	} else if result.GetStatus() != pb.Status_STATUS_BLOCKED {
		result.Status = pb.Status_STATUS_WARN
	}
}

func withUnread(evidence string, gravest *pb.Omission, others int) string {
	names := gravest.GetName()
	if others > 0 {
		names += fmt.Sprintf(" (and %d more)", others)
	}
	if gravest.GetDisposition() == pb.Disposition_DISPOSITION_FORGONE {
		return strings.TrimPrefix(evidence+"; "+names+" was not judged", "; ")
	}
	return strings.TrimSuffix(names+" was not read: "+gravest.GetCause()+"; "+evidence, "; ")
}

// joinAccounts makes one account of the checks' own. An item ends as the gravest thing that any check said of it.
func joinAccounts(passes []*Pass) *pb.Account {
	items := map[itemKey]*pb.Omission{}
	for _, pass := range passes {
		for key, omission := range pass.account {
			earlier, known := items[key]
			if !known || omission.GetDisposition() > earlier.GetDisposition() {
				items[key] = proto.CloneOf(omission)
			}
			if kept := items[key]; omission != nil && kept.GetDisposition() == omission.GetDisposition() {
				kept.CheckIds = append(kept.CheckIds, pass.result.GetId())
			}
		}
	}
	account, tallies := &pb.Account{}, map[pb.ItemKind]*pb.Tally{}
	for key, omission := range items {
		if tallies[key.kind] == nil {
			tallies[key.kind] = &pb.Tally{Kind: key.kind}
		}
		switch omission.GetDisposition() {
		case pb.Disposition_DISPOSITION_UNSPECIFIED:
			tallies[key.kind].Judged++
			continue
		case pb.Disposition_DISPOSITION_LEFT_OUT:
			tallies[key.kind].LeftOut++
		default:
			tallies[key.kind].Unread++
		}
		account.Omissions = append(account.Omissions, omission)
	}
	for _, kind := range slices.Sorted(maps.Keys(tallies)) {
		account.Tallies = append(account.Tallies, tallies[kind])
	}
	slices.SortFunc(account.GetOmissions(), compareOmissions)
	return account
}

func compareOmissions(a, b *pb.Omission) int {
	return cmp.Or(
		cmp.Compare(b.GetDisposition(), a.GetDisposition()),
		strings.Compare(a.GetLocation().GetPath(), b.GetLocation().GetPath()),
		cmp.Compare(a.GetLocation().GetLine(), b.GetLocation().GetLine()),
		strings.Compare(a.GetName(), b.GetName()),
		cmp.Compare(a.GetKind(), b.GetKind()),
	)
}
