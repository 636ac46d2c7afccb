package codebase

import "testing"

func FuzzReadHunks(f *testing.F) {
	f.Add("diff --git a.go a.go\n--- a.go\n+++ a.go\t\n@@ -1 +1,2 @@\n+++ b\n@@ -7,2 +8,0 @@\n")
	f.Add("diff --git x\n+++ \"\\303\\251.go\"\n@@ -1 +3 @@\n@@ \n")
	f.Fuzz(func(t *testing.T, patch string) {
		change := &Change{Files: map[string]*ChangedFile{"a.go": {}, "é.go": {}}}
		change.readHunks(patch)
		for name, file := range change.Files {
			for _, span := range file.spans {
				if span[0] < 0 || span[1] < span[0] {
					t.Errorf("%s has the lines %v", name, span)
				}
			}
		}
	})
}
