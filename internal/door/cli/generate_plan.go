package cli

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/generate"
)

// savePlan is what saving a generation would do to the disk.
type savePlan struct {
	*generateInputs
	changed []*pb.Document
	stale   []string
	// copies keep the summaries of which nothing proves that they are unedited.
	copies []*pb.Document
	// losses holds the paths of the files that someone would lose, by a format that says why.
	losses map[string][]string
}

func (in *generateInputs) plan(report *pb.Report) (*savePlan, error) {
	changed, doomed, err := in.folder.changedFiles(report.GetFiles())
	if err != nil {
		return nil, err
	}
	p := &savePlan{generateInputs: in, changed: changed, stale: in.folder.staleFiles(report, in.earlier), losses: map[string][]string{}}
	// They are read again, since a run takes time in which they can be edited.
	for _, name := range p.stale {
		file, err := workspace.Read(in.folder.at(name))
		if err == nil {
			doomed = append(doomed, &pb.Document{Path: name, Content: file.GetContent()})
		} else if !workspace.IsMissing(err) {
			return nil, err
		}
	}
	if len(doomed) > 0 {
		p.weigh(doomed, generate.OriginOf(report))
	}
	if slices.Contains(p.stale, "openapi.yaml") && report.GetVerdict() != pb.Verdict_VERDICT_PASS {
		p.losses["the spec was not wholly read, and %s would be removed"] = []string{in.folder.at("openapi.yaml")}
	}
	return p, nil
}

// weigh finds the work that is in the files that would be replaced or removed.
func (p *savePlan) weigh(doomed []*pb.Document, now generate.Origin) {
	ledger, isOther := generate.NewLedger(p.folder.summaries()), map[generate.Origin]bool{}
	for _, file := range doomed {
		state, origin := ledger.Trace(file)
		if _, known := isOther[origin]; !known {
			isOther[origin] = p.folder.isOfOtherSource(origin, now)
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
			name := filepath.Base(backupPath(p.folder.at(file.GetPath())))
			p.copies = append(p.copies, workspace.TextDocument(name, string(file.GetData())))
		}
		if why != "" {
			p.losses[why] = append(p.losses[why], p.folder.at(file.GetPath()))
		}
	}
}

func (o outputFolder) isOfOtherSource(before, now generate.Origin) bool {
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

func (o outputFolder) isBesideSource() bool {
	return o.source != "" && workspace.SameFile(o.path, filepath.Join(filepath.Dir(o.source), defaultFolder))
}

// isBesideNamesake reports whether the folder is the default one of another spec with the source's name.
func (o outputFolder) isBesideNamesake() bool {
	namesake := outputFolder{o.path, filepath.Join(o.path, "..", filepath.Base(o.source))}
	return o.source != "" && isFile(namesake.source) && namesake.isBesideSource()
}

// refuseLosses names the files that saving would cost someone.
func (p *savePlan) refuseLosses(advice string) error {
	var causes []string
	for _, why := range slices.Sorted(maps.Keys(p.losses)) {
		causes = append(causes, fmt.Sprintf(why, strings.Join(p.losses[why], ", ")))
	}
	if len(causes) == 0 {
		return nil
	}
	return refuse("%s, so nothing was changed; %s", strings.Join(causes, "; "), advice)
}

// carryOut saves the pins, unless they are nil, and then the files. It gives the paths that it wrote and removed.
func (p *savePlan) carryOut(pins *pb.Document) (written, removed []string, err error) {
	// The pins go first: from them, the rest can be made again with no model.
	if pins != nil {
		if err := p.savePins(pins); err != nil {
			return nil, nil, err
		}
		written = append(written, p.pinsPath)
	}
	files := slices.Concat(p.copies, p.changed)
	for _, file := range files {
		written = append(written, p.folder.at(file.GetPath()))
	}
	for _, name := range p.stale {
		removed = append(removed, p.folder.at(name))
	}
	return written, removed, p.folder.update(files, p.stale)
}

func (in *generateInputs) savePins(pins *pb.Document) error {
	now, err := readCompanion(in.pinsPath)
	if err != nil {
		return err
	}
	if !bytes.Equal(now.GetData(), in.pinsRead.GetData()) {
		return refuse("%s was edited during the run, so nothing was changed; generate again", in.pinsPath)
	}
	text, err := workspace.Text(pins)
	if err != nil {
		return err
	}
	return workspace.Write(in.pinsPath, text)
}

// copyNotices say why there are copies.
func (p *savePlan) copyNotices() (notices []*pb.Finding) {
	for _, kept := range p.copies {
		notices = append(notices, generate.CopyNotice(p.folder.at(kept.GetPath())))
	}
	return notices
}
