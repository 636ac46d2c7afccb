package testenv

import (
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// Account gives a report's verdict and each of its omissions: "BLOCKED pay.rb=unread:language".
func Account(report *pb.Report) string {
	text := strings.TrimPrefix(report.GetVerdict().String(), "VERDICT_")
	for _, omission := range report.GetAccount().GetOmissions() {
		disposition := strings.TrimPrefix(omission.GetDisposition().String(), "DISPOSITION_")
		text += " " + omission.GetName() + "=" + strings.ToLower(disposition+":"+strings.TrimPrefix(omission.GetReason().String(), "REASON_"))
	}
	return text
}
