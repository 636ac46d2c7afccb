package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/outputs"
	"github.com/specreferee/referee/internal/door/render"
)

// formatsOf names the formats that a command's results can have.
func formatsOf(command string) (names []string) {
	engine, _ := parseEnum[pb.Engine]("", command) // Zero for a command that is no engine.
	for _, format := range render.Formats {
		suits := format.Takes(engine)
		switch command {
		case "list", "cancel", "rules", "accept":
			suits = format.IsGeneral
		case "get", "watch":
			suits = true // The run's engine is not known yet.
		}
		if suits {
			names = append(names, format.Name)
		}
	}
	return names
}

// formatHelp lists the formats, and says which are for one engine.
func formatHelp() string {
	parts := []string{"the result's `format`: " + strings.Join(formatsOf(""), ", ")}
	for _, format := range render.Formats {
		if format.Engine != pb.Engine_ENGINE_UNSPECIFIED {
			parts = append(parts, "for "+render.Word(format.Engine)+" also "+format.Name)
		}
	}
	return strings.Join(parts, "; ")
}

// chosenFormat is the format of --output if there is one, else that of standard output.
func (c *call) chosenFormat() render.Format {
	format, _ := render.ByName(cmp.Or(c.fileFormat, c.format)) // chooseFormat has checked it.
	return format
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
	switch formats := formatsOf(command.Name()); {
	case c.output != "" && c.detach:
		return refusal.Invalid("--detach does not wait for the result, so it cannot go with --output; use `referee runs watch ID --output FILE`")
	case workspace.IsFolder(c.output):
		return refusal.Invalid("--output takes a file, and %s is a folder%s", c.output, advice)
	case c.output != "" && c.format == "":
		return refusal.Invalid("--output: the extension of %s names no format; add --format%s", c.output, advice)
	case !slices.Contains(formats, strings.ToLower(c.format)):
		return refusal.NotOneOf("format", c.format, formats...)
	}
	if c.format = strings.ToLower(c.format); c.output != "" {
		c.fileFormat, c.format = c.format, "text"
	}
	if err := outputs.CheckFile("output", c.output); err != nil {
		return err
	}
	return outputs.CheckReplaceable("output", c.output, c.force)
}

// spare refuses an --output that is one of the files that the command reads or writes.
func (c *call) spare(paths ...string) error {
	if c.output == "" {
		return nil
	}
	output, _ := filepath.Abs(c.output)
	for _, path := range paths {
		if absolute, _ := filepath.Abs(path); absolute == output || workspace.SameFile(c.output, path) {
			return refusal.Invalid("--output would overwrite %s, which this command reads or writes; choose another file", path)
		}
	}
	return nil
}

// print shows a report as the user asked.
func (c *call) print(report *pb.Report) error {
	return c.emit(func(name string) (string, error) { return c.formatted(report, name) })
}

// conclude prints a report, even if a file could not be saved. It then gives that error, or else tells the lines and gives the exit.
func (c *call) conclude(report *pb.Report, saveErr error, lines ...string) error {
	if err := c.print(report); err != nil {
		return err
	}
	if saveErr != nil {
		return saveErr
	}
	for _, line := range lines {
		c.tell(line)
	}
	return exitFor(report)
}

func (c *call) formatted(report *pb.Report, name string) (string, error) {
	format, _ := render.ByName(name) // chooseFormat has checked it.
	if c.isWhole && name == c.format {
		format.Print = render.Markdown
	}
	options := c.options
	options.Source = func(path string) (string, bool) { return c.sources.text(report, path) }
	return format.Print(report, options)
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
		fileErr = outputs.SaveReport("output", c.output, text, c.chosenFormat(), c.force, c.tell)
	}
	if fileErr == nil {
		c.tell("Output: " + c.output)
	}
	return cmp.Or(err, fileErr)
}

// sources are the files that a report may quote. A path comes from the report,
// and so perhaps from a server, which must not have any other file read.
type sources struct {
	documents map[string]*pb.Document
	// folder is the judged folder, if it is on this machine.
	folder  string
	secrets redact.Secrets
}

// reads notes the inputs of a run, which a report may quote and --output must spare.
func (c *call) reads(documents ...*pb.Document) error {
	for _, document := range documents {
		if document.GetPath() == "" {
			continue
		}
		path := filepath.Clean(document.GetPath())
		c.sources.documents[path], c.options.Named = document, append(c.options.Named, path)
		if err := c.spare(path); err != nil {
			return err
		}
	}
	return nil
}

// judges notes the folder that the report's paths start from. sent is its path in the request.
func (c *call) judges(dir, sent string) {
	c.options.Base = dir
	if workspace.SameFile(dir, sent) {
		c.sources.folder = dir
	}
}

// text gives a file with its secrets masked, and every line at its number.
func (s *sources) text(report *pb.Report, path string) (string, bool) {
	document := s.find(report, path)
	if document.GetContent() == nil {
		return "", false
	}
	text, err := workspace.Text(document)
	masked := s.secrets.Text(text)
	if err != nil || strings.Count(masked, "\n") != strings.Count(text, "\n") {
		return "", false
	}
	return masked, true
}

func (s *sources) find(report *pb.Report, path string) *pb.Document {
	if contract := report.GetBehavior().GetContract(); contract.GetPath() == path && contract.GetContent() != nil {
		return contract
	}
	if document, isInput := s.documents[filepath.Clean(path)]; isInput {
		return document
	}
	root, err := os.OpenRoot(s.folder)
	if err != nil {
		return nil
	}
	defer root.Close()
	if info, err := root.Stat(filepath.FromSlash(path)); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	document, _ := workspace.ReadIn(root, path) // A file that cannot be read is not quoted.
	return document
}
