package ids_test

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/spec/ids"
)

func TestKey(t *testing.T) {
	seen := map[string]string{}
	for _, same := range [][]string{
		{"FR-007", "fr_007", "FR7", " FR‑07 "},
		{"FR-070"},
		{"FR-7b", "FR-007B"},
		{"FR-7.1", "FR-7-01"},
		{"FR-71"},
		{"FR-0", "FR-000"},
		{"AC-01", "ac_01"},
		{"AC-1"},
		{"AC-CTX-CEIL", "AcCtxCeil"},
		{"要件1", "要件-01"},
		{"機能1"},
	} {
		key := ids.Key(same[0])
		if other, isTaken := seen[key]; isTaken {
			t.Errorf("%s and %s are one", other, same[0])
		}
		for _, seen[key] = range same {
			if ids.Key(seen[key]) != key {
				t.Errorf("%s and %s differ", seen[key], same[0])
			}
		}
	}
}

func known() *ids.Index {
	index := &ids.Index{}
	for _, id := range []string{"FR-007", "REQ-2.1", "S3", "INT-32", "Edge Case 1", "001-orders", "001-orders-audit"} {
		index.Add(id)
	}
	return index
}

func TestFind(t *testing.T) {
	for line, want := range map[string]string{
		"TestFR007Creates test_fr_7_404 FR007creates": "FR007 fr_7 FR007",
		"FR-070, NFR-007, FR-7b, FR-7.1, FR 7":        "",
		"test_req_2_1 (REQ-2.10)":                     "req_2_1",
		"UploadToS3 S3bucket; S3: edge case 1":        "S3 edge case 1",
		"ParseInt32 int32 INT-32":                     "INT-32",
		"specs/001-orders-audit, Test001Orders":       "001-orders-audit 001Orders",
	} {
		var got []string
		for _, hit := range known().Find(line) {
			got = append(got, line[hit.Start:hit.End])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("func TestFR007creates // covers test_fr_007, REQ-2.1a and int32")
	index := known()
	f.Fuzz(func(t *testing.T, line string) {
		for _, hit := range index.Find(line) {
			if ids.Key(line[hit.Start:hit.End]) != hit.Key {
				t.Errorf("%v is not where it is said to be", hit)
			}
		}
	})
}
