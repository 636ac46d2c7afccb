package gate

import (
	"context"
	"fmt"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

var fileSizeCheck = check.Check[*job]{
	Step: "5", ID: fileSizeID, Title: "File size", Run: checkFileSize,
	Waivable: true, KnowsOldDebt: true,
}

var (
	fileLong = rules.Warning("file.long", "A source file is near the limit on lines.",
		"The next change may take the file past the limit. Split it while that is easy.")
	fileTooLong = rules.Error("file.too-long", "A source file is past the limit on lines.",
		"A long file is hard to review and usually has several jobs. Split it by job.")
)

func checkFileSize(_ context.Context, pass *check.Pass, j *job) error {
	measured, longest := 0, 0
	j.accountForOmissions(pass)
	for _, file := range j.inScope() {
		if leaveOutIfGenerated(pass, file) || file.Lines == 0 && file.Unavailable != "" && blockIfUnparsed(pass, file) {
			continue
		}
		pass.Judged(check.FileItem(file.Path))
		measured, longest = measured+1, max(longest, file.Lines)
		rule := fileLong
		if file.Lines > j.settings.MaxLines {
			rule = fileTooLong
		} else if file.Lines < j.settings.WarnLines {
			continue
		}
		remedy := "Split it into files of one job each."
		if file.ClaimsGenerated {
			remedy = "It says that it is generated, and the project neither has nor names its generator. " +
				"Name that in a build script, or exclude the file."
		}
		pass.Report(rule, &pb.Finding{
			Message: fmt.Sprintf("The file has %d lines, and the limit is %d.", file.Lines, j.settings.MaxLines),
			Remedy:  remedy, Subjects: []string{file.Path}, Location: &pb.Location{Path: file.Path, Line: 1},
		})
	}
	if measured == 0 {
		pass.Skip("no source file is in scope")
		return nil
	}
	pass.Evidence("%s; the longest has %s", check.Count(measured, "file"), check.Count(longest, "line"))
	return nil
}
