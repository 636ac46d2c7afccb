package gate

import (
	"context"
	"fmt"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

func checkFileSize(_ context.Context, pass *check.Pass, j *job) error {
	measured, longest := 0, 0
	for _, file := range j.scan().files {
		if file.generated || !j.code.InScope(file.path) {
			continue
		}
		measured, longest = measured+1, max(longest, file.lines)
		rule := fileLong
		if file.lines > j.settings.MaxLines {
			rule = fileTooLong
		} else if file.lines < j.settings.WarnLines {
			continue
		}
		pass.Report(rule, &pb.Finding{
			Message: fmt.Sprintf("The file has %d lines, and the limit is %d.", file.lines, j.settings.MaxLines),
			Remedy:  "Split it into files of one job each.", Subjects: []string{file.path}, Location: &pb.Location{Path: file.path, Line: 1},
		})
	}
	if measured == 0 {
		pass.Skip("no source file is in scope")
		return nil
	}
	pass.Evidence("%s; the longest has %s", check.Count(measured, "file"), check.Count(longest, "line"))
	j.blockOnUnread(pass, func(file scanned) bool { return file.lines == 0 && !file.generated && j.code.InScope(file.path) })
	return nil
}
