package outputs

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/generate"
)

// Generation is what is needed to save the result of one.
type Generation struct {
	Folder Folder
	// Earlier holds what earlier runs of the source wrote.
	Earlier  []*pb.Document
	PinsPath string
	// PinsRead is what that file held before the run.
	PinsRead *pb.Document
	// HasTheirs says that the folder's openapi.yaml is a person's contract.
	HasTheirs bool
}

// Plan is what saving a generation would do to the disk.
type Plan struct {
	*Generation
	report  *pb.Report
	Changed []*pb.Document
	Stale   []string
	// copies keep the summaries of which nothing proves that they are unedited.
	copies []*pb.Document
	// losses holds the paths of the files that someone would lose, by a format that says why.
	losses map[string][]string
}

// Plan compares a report's files with the disk. The caller may refuse each path first.
func (g *Generation) Plan(report *pb.Report, allow func(paths ...string) error) (*Plan, error) {
	for _, file := range report.GetFiles() {
		if err := allow(g.Folder.At(file.GetPath())); err != nil {
			return nil, err
		}
	}
	changed, atRisk, err := g.Folder.changedFiles(report.GetFiles())
	if err != nil {
		return nil, err
	}
	p := &Plan{Generation: g, report: report, Changed: changed, losses: map[string][]string{}}
	p.Stale = g.Folder.staleFiles(report, g.Earlier)
	// They are read again, since a run takes time in which they can be edited.
	for _, name := range p.Stale {
		file, err := workspace.Read(g.Folder.At(name))
		if err == nil {
			atRisk = append(atRisk, &pb.Document{Path: name, Content: file.GetContent()})
		} else if !workspace.IsMissing(err) {
			return nil, err
		}
	}
	if len(atRisk) > 0 {
		p.findLosses(atRisk, generate.OriginOf(report))
	}
	if slices.Contains(p.Stale, "openapi.yaml") && report.GetVerdict() != pb.Verdict_VERDICT_PASS &&
		report.GetGeneration().GetContract() == nil {
		p.losses["the spec was not wholly read, and %s would be removed"] = []string{g.Folder.At("openapi.yaml")}
	}
	return p, nil
}

// findLosses finds the work that is in the files that would be replaced or removed.
func (p *Plan) findLosses(atRisk []*pb.Document, now generate.Origin) {
	ledger, isOther := generate.NewLedger(p.Folder.summaries()), map[generate.Origin]bool{}
	for _, file := range atRisk {
		state, origin := ledger.Trace(file)
		if _, known := isOther[origin]; !known {
			isOther[origin] = p.Folder.isOfOtherSource(origin, now)
		}
		why := ""
		switch {
		case state == generate.Foreign:
			why = "Referee did not write %s"
		case state == generate.Unrecorded:
			why = "no summary shows that %s is as Referee wrote it"
		case state == generate.Edited:
			why = "someone has edited %s"
		case isOther[origin]:
			why = strings.ReplaceAll(fmt.Sprintf("another source, %s (%s),", origin.Source(), origin.Title()), "%", "%%") + " gave %s"
		case state == generate.Unsealed:
			name := filepath.Base(backupPath(p.Folder.At(file.GetPath())))
			p.copies = append(p.copies, workspace.TextDocument(name, string(file.GetData())))
		}
		if why != "" {
			p.losses[why] = append(p.losses[why], p.Folder.At(file.GetPath()))
		}
	}
}

func (o Folder) isOfOtherSource(before, now generate.Origin) bool {
	switch {
	case !before.IsWhole() || !now.IsWhole():
		return false
	case before.Source() != now.Source() && o.isAnotherSource(before.Source()):
		return true
	case before.Source() == now.Source() && o.isBesideSource():
		return false // The folder beside a spec is that spec's, however it was rewritten.
	case before.Source() == now.Source() && o.isBesideNamesake():
		return true
	}
	return !before.SharesSource(now)
}

func (o Folder) isBesideSource() bool {
	return o.Source != "" && workspace.SameFile(o.Path, filepath.Join(filepath.Dir(o.Source), DefaultFolder))
}

// isBesideNamesake reports whether the folder is the default one of another spec with the source's name.
func (o Folder) isBesideNamesake() bool {
	namesake := Folder{o.Path, filepath.Join(o.Path, "..", filepath.Base(o.Source))}
	return o.Source != "" && workspace.IsFile(namesake.Source) && namesake.isBesideSource()
}

// RefuseLosses names the files that saving would cost someone.
func (p *Plan) RefuseLosses(advice string) error {
	causes := lists.Map(slices.Sorted(maps.Keys(p.losses)), func(why string) string {
		return fmt.Sprintf(why, strings.Join(p.losses[why], ", "))
	})
	if len(causes) == 0 {
		return nil
	}
	if p.HasTheirs {
		advice += ", which would replace the contract " + p.Folder.At(generate.ContractName) + " too"
	}
	return refusal.Invalid("%s, so nothing was changed; %s", strings.Join(causes, "; "), advice)
}

// Save writes the pins, unless they are nil, and then the files. It gives the paths that it wrote and removed.
func (p *Plan) Save(pins *pb.Document) (written, removed []string, err error) {
	// The pins go first: from them, the rest can be made again with no model.
	if pins != nil {
		if err := p.savePins(pins); err != nil {
			return nil, nil, err
		}
		written = append(written, p.PinsPath)
	}
	for _, kept := range p.copies {
		p.report.Notices = append(p.report.Notices, generate.CopyNotice(p.Folder.At(kept.GetPath())))
	}
	files := slices.Concat(p.copies, p.Changed)
	written = append(written, lists.Map(files, func(file *pb.Document) string { return p.Folder.At(file.GetPath()) })...)
	return written, lists.Map(p.Stale, p.Folder.At), p.Folder.update(files, p.Stale)
}

func (g *Generation) savePins(pins *pb.Document) error {
	now, err := workspace.ReadOptional(g.PinsPath)
	if err != nil {
		return err
	}
	if !bytes.Equal(now.GetData(), g.PinsRead.GetData()) {
		return refusal.Invalid("%s was edited during the run, so nothing was changed; generate again", g.PinsPath)
	}
	text, err := workspace.Text(pins)
	if err != nil {
		return err
	}
	return workspace.Write(g.PinsPath, text)
}
