package render

import (
	"path/filepath"
	"strings"
)

var formatOfExtension = map[string]string{
	".txt": "text", ".md": "markdown", ".markdown": "markdown", ".json": "json", ".sarif": "sarif", ".xml": "junit", ".html": "html", ".htm": "html",
}

// ForFile names the format that a file's extension stands for, or none.
func ForFile(path string) string {
	if path = strings.ToLower(path); strings.HasSuffix(path, ".sarif.json") {
		return "sarif"
	}
	return formatOfExtension[filepath.Ext(path)]
}
