package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// pageMatrix is a trace, or the shorter matrix of generation and validation.
type pageMatrix struct {
	IsTrace bool
	// States counts the rows in each state, and Columns the cells.
	States  []stateTotal
	Columns []matrixColumn
	Groups  []*matrixGroup
	Rows    int
}

type stateTotal struct {
	badge
	Count int
	// From and Width place it on a bar, in percent.
	From, Width float64
}

type matrixColumn struct {
	Name   string
	Totals []stateTotal
}

// matrixGroup holds the rows of one source.
type matrixGroup struct {
	Title, Path string
	Rows        []matrixRow
}

type matrixRow struct {
	ID, Text string
	Location *pb.Location
	State    badge
	// Aside is shown without opening the row: its first broken link, or its operations.
	Aside string
	Cells []matrixCell
}

type matrixCell struct {
	badge
	Column, Summary string
	Evidence        []matrixEvidence
}

type matrixEvidence struct {
	badge
	Text     string
	Location *pb.Location
}

// linkBadge shows a state that it does not know as not checked, never as done.
func linkBadge(state pb.LinkState) badge {
	switch state {
	case pb.LinkState_LINK_STATE_HOLDS:
		return badge{classGood, "holds"}
	case pb.LinkState_LINK_STATE_BROKEN:
		return badge{classBad, "broken"}
	case pb.LinkState_LINK_STATE_NOT_NEEDED:
		return badge{classIdle, "not needed"}
	default:
		return badge{classUnknown, "not checked"}
	}
}

func pageMatrixOf(report *pb.Report) *pageMatrix {
	switch {
	case len(report.GetFeature().GetRequirements()) > 0:
		return featureMatrix(report.GetFeature())
	case len(report.GetTrace().GetRows()) > 0:
		return traceMatrix(report.GetTrace())
	case len(report.GetMatrix().GetRows()) > 0:
		return operationMatrix(report.GetMatrix())
	}
	return nil
}

func traceMatrix(details *pb.TraceDetails) *pageMatrix {
	m := &pageMatrix{IsTrace: true}
	titles := map[string]string{}
	for _, source := range details.GetSources() {
		titles[source.GetPath()] = source.GetTitle()
	}
	for _, traced := range details.GetRows() {
		row := matrixRow{ID: traced.GetId(), Text: traced.GetText(), Location: traced.GetLocation(), State: linkBadge(traced.GetState())}
		switch row.State.Class {
		case classGood:
			row.State.Word = "done"
		case classUnknown:
			row.State.Word = "unproven"
		}
		if traced.GetClaimOnly() {
			row.Aside = "on a claim alone"
		}
		for i, link := range traceCells(traced) {
			cell := matrixCell{badge: linkBadge(link.GetState()), Column: traceColumns[i], Summary: link.GetSummary()}
			for _, seen := range link.GetEvidence() {
				cell.Evidence = append(cell.Evidence, matrixEvidence{linkBadge(seen.GetState()), seen.GetText(), seen.GetLocation()})
			}
			if row.Cells = append(row.Cells, cell); cell.Class == classBad {
				row.Aside = cmp.Or(row.Aside, cell.Summary)
			}
		}
		m.add(row, titles[row.Location.GetPath()])
	}
	m.total(traceColumns)
	return m
}

func operationMatrix(matrix *pb.TraceabilityMatrix) *pageMatrix {
	m := &pageMatrix{}
	for _, source := range matrix.GetRows() {
		cell := matrixCell{badge: badge{classBad, "unmapped"}, Column: "Operation", Summary: "no operation names it"}
		var routes []string
		for _, operation := range source.GetOperations() {
			route := operation.GetMethod() + " " + operation.GetPath()
			routes, cell.badge = append(routes, route), badge{classGood, "mapped"}
			cell.Evidence = append(cell.Evidence,
				matrixEvidence{cell.badge, strings.TrimSpace(route + " " + operation.GetOperationId()), operation.GetLocation()})
		}
		row := matrixRow{
			ID: source.GetSourceId(), Text: source.GetText(), Location: source.GetLocation(),
			State: cell.badge, Aside: strings.Join(routes, ", "), Cells: []matrixCell{cell},
		}
		if source.GetSourceFlow() != "" {
			row.Text += fmt.Sprintf(" (%s, step %d)", source.GetSourceFlow(), source.GetSourceStep())
		}
		m.add(row, "")
	}
	m.total([]string{"Operation"})
	return m
}

func (m *pageMatrix) add(row matrixRow, title string) {
	if len(m.Groups) == 0 || m.Groups[len(m.Groups)-1].Path != row.Location.GetPath() {
		m.Groups = append(m.Groups, &matrixGroup{Title: title, Path: row.Location.GetPath()})
	}
	group := m.Groups[len(m.Groups)-1]
	group.Rows = append(group.Rows, row)
	m.Rows++
}

func (m *pageMatrix) total(columns []string) {
	m.States = m.totalsOf(func(row matrixRow) badge { return row.State })
	for i, name := range columns {
		m.Columns = append(m.Columns, matrixColumn{name, m.totalsOf(func(row matrixRow) badge { return row.Cells[i].badge })})
	}
}

// totalsOf counts the states that occur, in the legend's order.
func (m *pageMatrix) totalsOf(stateOf func(matrixRow) badge) []stateTotal {
	order := []string{classGood, classBad, classUnknown, classIdle}
	totals := make([]stateTotal, len(order))
	for _, group := range m.Groups {
		for _, row := range group.Rows {
			state := stateOf(row)
			total := &totals[slices.Index(order, state.Class)]
			total.badge, total.Count = state, total.Count+1
		}
	}
	from := 0.0
	for i := range totals {
		totals[i].From, totals[i].Width = from, 100*float64(totals[i].Count)/float64(m.Rows)
		from += totals[i].Width
	}
	return slices.DeleteFunc(totals, func(total stateTotal) bool { return total.Count == 0 })
}
