package ids

import (
	"fmt"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
)

var (
	header = lazy.Regexp(`^(?i:requirement) ?[:：] *(.+)`)
	// kiroCitation captures the numbers of "Validates: Requirements 1.1, 1.2" and "_Requirements: 2.1-2.4_".
	kiroCitation = lazy.Regexp(`(?i)(?:\b|_)(?:requirements?|reqs?)\b[*_:：. ]{1,6}` +
		`(\d+\.\d+(?:(?: ?[,，&–-] ?|,? and )\d+\.\d+)*)`)
	criterionRange = lazy.Regexp(`(\d+)\.(\d+)(?: ?[–-] ?(\d+)\.(\d+))?`)
)

// Header gives the name that OpenSpec knows a requirement by, or nothing for one with an id of its own.
func Header(requirement *pb.Requirement) string {
	match := header().FindStringSubmatch(requirement.GetSection())
	if match == nil || requirement.GetConfidence() != pb.Confidence_CONFIDENCE_LOW || Family(requirement.GetId()) != "FR" {
		return ""
	}
	return strings.TrimSpace(match[1])
}

// Plain gives a text with its ids as an Index finds them: with plain hyphens, and Kiro's citations as REQ-1.1.
func Plain(text string) string {
	if text = PlainHyphens(text); !strings.Contains(text, "eq") && !strings.Contains(text, "EQ") {
		return text
	}
	return kiroCitation().ReplaceAllStringFunc(text, func(citation string) string {
		const longestRange = 50
		var out strings.Builder
		for _, match := range criterionRange().FindAllStringSubmatch(citation, -1) {
			first, _ := strconv.Atoi(match[2]) // What is too long to read is no criterion.
			last, _ := strconv.Atoi(match[4])
			fmt.Fprintf(&out, " REQ-%s.%s", match[1], match[2])
			for number := first + 1; match[1] == match[3] && number < last && last-first < longestRange; number++ {
				fmt.Fprintf(&out, " REQ-%s.%d", match[1], number)
			}
			if match[3] != "" {
				fmt.Fprintf(&out, " REQ-%s.%s", match[3], match[4])
			}
		}
		return out.String() + " "
	})
}
