package cli

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/render"
)

var (
	// generalFormats can show what is not a report.
	generalFormats = []string{"text", "markdown", "json"}
	reportFormats  = []string{"text", "markdown", "json", "sarif", "junit", "github", "html"}
)

func formatsOf(command *cobra.Command) []string {
	switch command.Name() {
	case "list", "cancel", "rules":
		return generalFormats
	case "behavior", "get", "watch":
		return append(slices.Clone(reportFormats), render.BehaviorFormat)
	}
	return reportFormats
}

// chooseFormat settles what goes to standard output, and what to the file of --output.
func (c *call) chooseFormat(command *cobra.Command) error {
	if c.output == "-" {
		c.output = ""
	}
	if c.output != "" && !command.Flags().Changed("format") {
		c.format = render.ForFile(c.output)
	}
	advice := ""
	if command.Flags().Lookup("out") != nil {
		advice = "; the folder for generated files is --out"
	}
	switch formats := formatsOf(command); {
	case c.output != "" && c.detach:
		return refuse("--detach does not wait for the result, so it cannot go with --output; use `referee runs watch ID --output FILE`")
	case isFolder(c.output):
		return refuse("--output takes a file, and %s is a folder%s", c.output, advice)
	case c.output != "" && c.format == "":
		return refuse("--output: the extension of %s names no format; add --format%s", c.output, advice)
	case !slices.Contains(formats, strings.ToLower(c.format)):
		return notOneOf("format", c.format, formats...)
	}
	if c.format = strings.ToLower(c.format); c.output != "" {
		c.fileFormat, c.format = c.format, "text"
	}
	if err := checkOutputFile("output", c.output); err != nil {
		return err
	}
	return c.checkReplaceable("output", c.output)
}

// spare refuses an --output that is one of the files that the command reads or writes.
func (c *call) spare(paths ...string) error {
	if c.output == "" {
		return nil
	}
	output, _ := filepath.Abs(c.output)
	for _, path := range paths {
		if absolute, _ := filepath.Abs(path); absolute == output || workspace.SameFile(c.output, path) {
			return refuse("--output would overwrite %s, which this command reads or writes; choose another file", path)
		}
	}
	return nil
}

// print shows a report as the user asked.
func (c *call) print(report *pb.Report) error {
	return c.emit(func(name string) (string, error) { return c.formatted(report, name) })
}

func (c *call) formatted(report *pb.Report, name string) (string, error) {
	format, err := render.ByName(name)
	if err != nil {
		return "", err
	}
	if c.isWhole && name == c.format {
		format = render.Markdown
	}
	options := c.options
	options.Source = func(path string) (string, bool) { return c.sources.text(report, path) }
	return format(report, options)
}

// emit prints a result, and writes it to the file of --output if there is one.
func (c *call) emit(textIn func(format string) (string, error)) error {
	text, err := textIn(c.format)
	if c.isWhole {
		text = check.Seal("report", text) // It is the file that --report would write.
	}
	if err == nil {
		_, err = io.WriteString(c.stdout, text)
	}
	if c.output == "" {
		return err
	}
	c.options.Color = false
	text, fileErr := textIn(c.fileFormat)
	if fileErr == nil {
		fileErr = c.saveReport("output", c.output, text)
	}
	if fileErr == nil {
		c.tell("Output: " + c.output)
	}
	return cmp.Or(err, fileErr)
}
