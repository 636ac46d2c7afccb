package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var (
	mappingMissing = rules.Error("contract.mapping-missing", "There is no mapping document.",
		"Reviewers follow the source to the contract by it. Generate it, name it with `--mapping`, or do without it with "+
			"`--no-mapping`.")
	mappingContradicts = rules.Error("contract.mapping-contradicts", "A row of the mapping document disagrees with the contract.",
		"Reviewers who read the mapping would be misled. Correct whichever is wrong, or generate both again.")
)

// mapping is the document that tabulates operations against their sources.
type mapping struct {
	waived bool
	// found is its path, or empty if there is none at expected.
	found, expected string
	rows            []mappingRow
	// isUnread says that it names routes, and none in a row that could be read.
	isUnread bool
}

// mappingRow is what one row claims of an operation. Empty cells claim nothing.
type mappingRow struct {
	operationID, method, path, sources, step, flow string
	location                                       *pb.Location
}

func loadMapping(request *pb.ValidateContractRequest, usualPath string) (mapping, error) {
	m := mapping{waived: request.GetNoMapping(), expected: usualPath}
	isUsual := func(file *pb.Document) bool { return openapi.CleanPath(file.GetPath()) == openapi.CleanPath(usualPath) }
	document := cmp.Or(request.GetMapping(), lists.Find(request.GetFiles(), isUsual))
	if document != nil {
		document = named(document, usualPath)
		m.expected = document.GetPath()
	}
	if m.waived || document.GetContent() == nil {
		return m, nil
	}
	m.found = document.GetPath()
	text, err := workspace.Text(document)
	if err != nil {
		return m, err
	}
	tables, err := markdown.Tables(m.found, text)
	m.rows = lists.FlatMap(tables, operationRows)
	m.isUnread = len(m.rows) == 0 && namedRoute().MatchString(text)
	return m, err
}

var namedRoute = lazy.Regexp("\\b(?:GET|POST|PUT|PATCH|DELETE)[ `|*]+/")

// titleFillers drops the words that add nothing to a column's title. It builds its table at the first use.
var titleFillers = strings.NewReplacer("source", "", "http", "", "mapped", "")

func operationRows(table markdown.Table) []mappingRow {
	columns := map[string]int{}
	for i, title := range table.Header {
		title = titleFillers.Replace(lettersOf(title))
		columns[strings.TrimSuffix(strings.TrimSuffix(title, "s"), "id")] = i
	}
	_, isAboutErrors := columns["extension"]
	var rows []mappingRow
	for _, row := range table.Rows {
		cell := func(titles ...string) string {
			for _, title := range titles {
				if i, ok := columns[title]; ok && i < len(row.Cells) && !isBlank(row.Cells[i]) {
					return strings.Trim(row.Cells[i], "` ")
				}
			}
			return ""
		}
		claim := mappingRow{operationID: cell("operation"), method: cell("method"), path: cell("path", "endpoint", "route")}
		claim.location = row.Location
		// An error's row may cite a provider's step, which is not its operation's.
		if !isAboutErrors {
			claim.sources, claim.step, claim.flow = cell("interaction", "requirement", "fr"), cell("step"), cell("flow")
		}
		claim.splitRoute()
		if claim.hasRoute() || claim.path == "" && claim.sources != "" && isIdentifier(claim.operationID) {
			rows = append(rows, claim)
		}
	}
	return rows
}

func isBlank(cell string) bool {
	return lettersOf(cell) == "" && !strings.Contains(cell, "/") ||
		slices.Contains([]string{"na", "none", "unmapped", "internal"}, lettersOf(cell)) && cell[0] != '/'
}

func isIdentifier(cell string) bool { return cell != "" && !strings.ContainsAny(cell, " ,") }

// splitRoute reads "POST /loans" in the operation's or the path's cell.
func (r *mappingRow) splitRoute() {
	for _, cell := range []*string{&r.operationID, &r.path} {
		if method, path, _ := strings.Cut(*cell, " "); strings.HasPrefix(path, "/") {
			*cell = ""
			r.method, r.path = method, path
		}
	}
}

func (r *mappingRow) hasRoute() bool { return r.method != "" && strings.HasPrefix(r.path, "/") }

func routeKey(method, path string) string { return strings.ToUpper(method) + " " + infer.Shape(path) }

func keyOf(operation *pb.Operation) string {
	return routeKey(operation.GetMethod(), operation.GetPath())
}

// checkMapping gives its part of the step's evidence.
func checkMapping(pass *check.Pass, j *job) string {
	switch {
	case j.mapping.waived:
		return "the user chose to leave the mapping document out (--no-mapping)"
	case j.mapping.found == "":
		pass.Report(mappingMissing, &pb.Finding{
			Message: "The mapping document " + j.mapping.expected + " does not exist.",
			Remedy: "A generated contract comes with one: restore it, or name it with --mapping. " +
				"For a contract written by hand, --no-mapping checks the annotations alone.",
			Subjects: []string{j.mapping.expected}, Location: &pb.Location{Path: j.mapping.expected},
		})
		return "no mapping document"
	case j.mapping.isUnread:
		pass.Unread(check.FileItem(j.mapping.found), pb.Reason_REASON_NOT_UNDERSTOOD, "it names routes, and none in a table that can be read",
			"Give it a table with Method and Path columns, or check the annotations alone with --no-mapping.")
		return "no mapping rows"
	case len(j.mapping.rows) == 0:
		return "the mapping document names no operation"
	}
	operations := map[string]*openapi.Operation{}
	for _, operation := range slices.Concat(j.contract.Webhooks, j.contract.Operations) {
		operations[keyOf(operation.Model)] = operation
		operations[operation.Model.GetOperationId()] = operation
	}
	contradicting := 0
	for _, row := range j.mapping.rows {
		name, operation := row.operationID, operations[row.operationID]
		if row.hasRoute() {
			name, operation = strings.ToUpper(row.method)+" "+row.path, operations[routeKey(row.method, row.path)]
		}
		if problems := row.contradictions(j, operation); len(problems) > 0 {
			contradicting++
			pass.Report(mappingContradicts, &pb.Finding{
				Message: fmt.Sprintf("The row for %s%s contradicts the contract: %s.",
					name, listing(" and ", row.sourceIDs()), strings.Join(problems, "; ")),
				Remedy:   "Correct or remove the row, or write the mapping document anew with `referee generate`.",
				Subjects: append([]string{name}, row.sourceIDs()...), Location: row.location,
			})
		}
	}
	return fmt.Sprintf("%d of %s agree", len(j.mapping.rows)-contradicting, check.Count(len(j.mapping.rows), "mapping row"))
}

func (r *mappingRow) sourceIDs() []string {
	return strings.FieldsFunc(r.sources, func(c rune) bool { return strings.ContainsRune(", ;`", c) })
}

// contradictions passes over what the contract leaves out, which other findings report.
func (r *mappingRow) contradictions(j *job, operation *openapi.Operation) []string {
	if operation == nil {
		return []string{"it has no such operation"}
	}
	var problems []string
	for _, claim := range [][3]string{
		{"operationId", r.operationID, operation.Model.GetOperationId()},
		{"x-source-step", r.step, operation.Get("x-source-step").Text()},
		{"x-source-flow", r.flow, operation.Get("x-source-flow").Text()},
	} {
		if key, claimed, actual := claim[0], claim[1], claim[2]; claimed != "" && actual != "" && !strings.EqualFold(claimed, actual) {
			problems = append(problems, fmt.Sprintf("its %s is %s, not %s", key, actual, claimed))
		}
	}
	actual := j.sourceIDs(operation)
	for _, id := range r.sourceIDs() {
		same := func(other string) bool { return ids.Key(other) == ids.Key(id) }
		if len(actual) > 0 && !slices.ContainsFunc(actual, same) {
			problems = append(problems, fmt.Sprintf("its %s is %s, not %s", j.linkKey, strings.Join(actual, ", "), id))
		}
	}
	return problems
}
