package goal

import (
	"context"
	"fmt"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/spec/pins"
)

var unvouched = rules.Error("check.self-excused", "The work adds a sign-off, a waiver or an exclusion.",
	"It is the judged party's own word until a person runs `referee accept`.")

// checkReliances asks a person about each that is new. It reports whether there was nothing to compare with.
// With a base, the gate has asked about waivers and settings.
func (k *Keeper) checkReliances(ctx context.Context, pass *check.Pass, chosen []*features.Feature) (isListed bool) {
	var signOffs []*pb.Reliance
	for _, f := range k.set.Features {
		own := signOffsOf(f)
		if k.reliances = append(k.reliances, own...); slices.Contains(chosen, f) {
			signOffs = append(signOffs, own...)
		}
	}
	others := k.waiversAndSettings()
	k.reliances = append(k.reliances, others...)
	var added []*pb.Reliance
	switch {
	case k.code.Change != nil:
		added = lacking(signOffs, lists.FlatMap(chosen, func(f *features.Feature) []*pb.Reliance { return k.signOffsAtBase(ctx, f) }))
	case k.record.GetHasPassed():
		added = lacking(slices.Concat(signOffs, others), k.record.GetPassedReliances())
	case k.code.LacksBase: // A clone that was cut down may well be of a change.
		added = signOffs
	}
	for _, reliance := range added {
		pass.Report(unvouched, &pb.Finding{
			Message: "The work adds " + reliance.GetText() + ".", Remedy: "Have a person run `referee accept`, or take it out.",
			Location: reliance.GetLocation(), Fingerprint: reliance.GetText(), Review: pb.Review_REVIEW_NEEDED,
		})
	}
	return k.code.Change == nil && !k.record.GetHasPassed()
}

// lacking gives those of some reliances that others do not have, wherever in their files they stand.
func lacking(now, before []*pb.Reliance) []*pb.Reliance {
	key := func(r *pb.Reliance) string { return r.GetLocation().GetPath() + "\x00" + r.GetText() }
	_, added := lists.Pair(now, before, key)
	return added
}

func signOffsOf(f *features.Feature) (all []*pb.Reliance) {
	for _, r := range slices.Concat(f.Requirements, f.Qualities) {
		if given := r.GetSignOff(); given != nil && !given.GetStale() {
			text := fmt.Sprintf("a sign-off of %s by %s (%s)", r.Name, given.GetBy(), pins.Digest(r.Requirement))
			all = append(all, &pb.Reliance{Kind: pb.RelianceKind_RELIANCE_KIND_SIGN_OFF, Text: redact.Text(text), Location: given.GetLocation()})
		}
	}
	return all
}

// signOffsAtBase gives those that the base's pins give to the present wording.
func (k *Keeper) signOffsAtBase(ctx context.Context, f *features.Feature) []*pb.Reliance {
	if signOffsOf(f) == nil {
		return nil
	}
	again, err := features.Read(ctx, f.Document)
	if err == nil {
		_, err = again.ApplyPins(ctx, k.code.DocumentAt(ctx, k.code.Change.Base, f.PinsPath()))
	}
	if err != nil {
		return nil
	}
	return signOffsOf(again)
}

func (k *Keeper) waiversAndSettings() (all []*pb.Reliance) {
	add := func(kind pb.RelianceKind, at *pb.Location, format string, args ...any) {
		all = append(all, &pb.Reliance{Kind: kind, Text: redact.Text(fmt.Sprintf(format, args...)), Location: at})
	}
	for _, waiver := range k.bench.Waivers {
		add(pb.RelianceKind_RELIANCE_KIND_WAIVER, waiver.At, "a waiver of %s (%s)", waiver.Rule, waiver.Reason)
	}
	for _, setting := range k.bench.Config.Loosenings() {
		add(pb.RelianceKind_RELIANCE_KIND_EXCLUSION, &pb.Location{Path: k.bench.ConfigFile}, "%s", setting)
	}
	return all
}
