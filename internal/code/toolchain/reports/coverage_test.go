package reports_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

func shop(t *testing.T) *toolchain.Project {
	t.Helper()
	return tooltest.Files(t, map[string]string{
		"go.mod": "module example.com/shop\n", "cart/cart.go": "",
		"src/cart.js": "", "src/my cart.js": "", "src/cart.test.js": "", "a/util.js": "", "b/util.js": "",
		"app/cart.py": "", "tests/test_cart.py": "",
		"src/main/java/shop/Cart.java": "", "src/test/java/shop/CartTest.java": "", "core/src/main/java/shop/Cart.java": "",
	})
}

// asSaved gives a report as it is, and as Windows tools save it.
func asSaved(project *toolchain.Project, report string) [][]byte {
	report = strings.ReplaceAll(report, "$ROOT", project.Abs("."))
	return [][]byte{[]byte(report), []byte("\ufeff" + strings.ReplaceAll(report, "\n", "\r\n"))}
}

func TestCoverage(t *testing.T) {
	project := shop(t)
	for name, c := range map[string]struct {
		report string
		want   []string
	}{
		"Go profiles that were joined": {
			"mode: set\nexample.com/shop/cart/cart.go:1.1,2.9 3 0\nexample.com/shop/cart/cart.go:4.1,4.9 1 0\nother.example/x/x.go:1.1,1.9 1 1\n" +
				"mode: set\nexample.com/shop/cart/cart.go:1.1,2.9 3 1\n",
			[]string{"cart/cart.go 3/4 map[1:true 2:true 4:false]"},
		},
		"LCOV functions with two fields": {
			"TN:\nSF:src/cart.js\nFN:1,total\nFNDA:2,total\nDA:1,2\nDA:2,0\nend_of_record\n",
			[]string{"src/cart.js 1/2 map[1:true 2:false]"},
		},
		"LCOV functions with three fields": {
			"TN:\nSF:src/cart.js\nFN:1,2,total\nFNDA:2,total\nDA:1,2,checksum\nDA:2,0\nend_of_record\n",
			[]string{"src/cart.js 1/2 map[1:true 2:false]"},
		},
		"LCOV records of one file merge": {
			"SF:$ROOT/src/cart.js\nDA:1,1\nDA:2,0\nend_of_record\nSF:src\\cart.js\nDA:1,0\nDA:2,1e3\nend_of_record\n",
			[]string{"src/cart.js 2/2 map[1:true 2:true]"},
		},
		"LCOV of foreign and ambiguous files": {"SF:/elsewhere/cart.js\nDA:1,1\nend_of_record\nSF:util.js\nDA:1,1\nend_of_record\n", nil},
		"Cobertura": {
			`<?xml version="1.0" encoding="ISO-8859-1"?><coverage><sources><source> $ROOT/b </source></sources><packages><package><classes>
			<class filename="util.js"><lines><line number="1" hits="1"/><line number="2" hits="0"/></lines></class>
			<class filename="app/cart.py"><lines><line number="3" hits="0"/></lines></class></classes></package></packages></coverage>`,
			[]string{"app/cart.py 0/1 map[3:false]", "b/util.js 1/2 map[1:true 2:false]"},
		},
		"JaCoCo with a group for each module": {
			`<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"><report name="shop">
			<package name="shop"><sourcefile name="Cart.java"><line nr="3" mi="1" ci="2"/><line nr="4" mi="2" ci="0"/></sourcefile></package>
			<group name="core"><package name="shop"><sourcefile name="Cart.java"><line nr="7" ci="1"/></sourcefile></package></group></report>`,
			[]string{"core/src/main/java/shop/Cart.java 1/1 map[7:true]", "src/main/java/shop/Cart.java 1/2 map[3:true 4:false]"},
		},
	} {
		for _, content := range asSaved(project, c.report) {
			files, err := reports.Coverage(project, content)
			var got []string
			for _, file := range files {
				got = append(got, fmt.Sprintf("%s %d/%d %v", file.Path, file.Covered, file.Total, file.Lines))
			}
			if err != nil || !slices.Equal(got, c.want) {
				t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
			}
		}
	}
}

func TestDamagedCoverageIsAnError(t *testing.T) {
	project := shop(t)
	for report, want := range map[string]string{
		"TOTAL 95%":                       "not a Go profile, LCOV",
		"mode: set\ncart.go:1.1":          "not a Go profile",
		"SF:src/cart.js\nDA:1":            "line 2",
		"<coverage><packages>":            "not Cobertura",
		"<html/>":                         "<html>",
		"<coverage><project/></coverage>": "not Cobertura",
	} {
		if _, err := reports.Coverage(project, []byte(report)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", report, err, want)
		}
	}
}

func TestGoBlockListedTwiceCountsOnceAsGoToolCoverDoes(t *testing.T) {
	const (
		hit    = "example.com/shop/cart.go:3.21,5.11 2 1\n"
		missed = "example.com/shop/cart.go:3.21,5.11 2 0\n"
		rest   = "example.com/shop/cart.go:5.11,7.3 1 0\nexample.com/shop/cart.go:8.2,8.10 1 1\n"
	)
	for _, profile := range []string{"mode: set\n" + hit + rest + missed, "mode: atomic\n" + missed + rest + hit + hit} {
		project := tooltest.Files(t, map[string]string{
			"go.mod": "module example.com/shop\n\ngo 1.22\n", "cover.out": profile,
			"cart.go": "package shop\n\nfunc Abs(n int) int {\n\tn++\n\tif n < 0 {\n\t\treturn -n\n\t}\n\treturn n\n}\n",
		})
		files, err := reports.Coverage(project, []byte(profile))
		if err != nil || len(files) != 1 || files[0].Covered != 3 || files[0].Total != 4 {
			t.Fatalf("got %+v, %v", files, err)
		}
		result, blocked := project.Run(t.Context(), "", proc.Command{Args: []string{"go", "tool", "cover", "-func=cover.out"}})
		if total := fmt.Sprintf("\t%.1f%%\n", tooltest.Percent(files)); !strings.HasSuffix(result.Stdout, total) {
			t.Errorf("our total is %q; go tool cover says %q %s", total, result.Output(), blocked)
		}
	}
}

func TestGoProfileMayBeLargerThanADocument(t *testing.T) {
	project := tooltest.Files(t, map[string]string{"go.mod": "module shop\n", "a.go": "package shop\n"})
	block := "shop/a.go:1.1,2.1 1 0" + strings.Repeat(" ", 1000) + "\n"
	profile := "mode: set\n" + strings.Repeat(block, workspace.MaxDocumentBytes/len(block)+1) + "shop/a.go:1.1,2.1 1 1\n"
	if files, err := reports.Coverage(project, []byte(profile)); err != nil ||
		len(files) != 1 || files[0].Covered != 1 || files[0].Total != 1 {
		t.Errorf("got %v, %v", files, err)
	}
}
