package check

import (
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// FormatRatio writes "2/3 = 66.7%". Only a whole reads 100%, and only nothing 0%. Nothing out of nothing has no share.
func FormatRatio(ratio *pb.Ratio) string {
	count, total := int64(ratio.GetCount()), int64(ratio.GetTotal())
	if total == 0 {
		return "0/0"
	}
	tenths := int64(1000)
	if count < total {
		tenths = min(max((count*2000+total)/(2*total), min(count, 1)), 999)
	}
	percent := strings.TrimSuffix(fmt.Sprintf("%d.%d", tenths/10, tenths%10), ".0")
	return fmt.Sprintf("%d/%d = %s%%", count, total, percent)
}

// Count writes a number with its noun: "1 operation", "2 operations". A noun
// that does not just add an "s" gives its plural too.
func Count(number int, noun string, plural ...string) string {
	switch {
	case number == 1:
	case len(plural) > 0:
		noun = plural[0]
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", number, noun)
}

// Excerpt cuts the middle out of a text that is longer than limit bytes. It
// cuts between words where it can, so that no half of a credential is left.
func Excerpt(text string, limit int) string {
	if len(text) > limit {
		head, tail := text[:limit/2], text[len(text)-limit/2:]
		if end := strings.LastIndexAny(head, " \n"); end > 0 {
			head = head[:end]
		}
		text = head + " […] " + tail[strings.IndexAny(tail, " \n")+1:]
	}
	return strings.ToValidUTF8(text, "\ufffd")
}
