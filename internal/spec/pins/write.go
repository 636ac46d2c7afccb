package pins

import (
	"fmt"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// Entry writes a requirement's pin, indented to be pasted under "requirements:".
func Entry(requirement *pb.Requirement, pin *pb.Pin) string {
	id := requirement.GetId()
	if strings.Trim(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._") != "" ||
		!strings.Contains(id, "-") || id[0] < 'A' {
		id = strconv.Quote(id)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "  %s:\n", id)
	switch {
	case len(pin.GetOperations()) > 0:
		out.WriteString("    operations:\n")
	case pin.GetKind() == pb.RequirementKind_REQUIREMENT_KIND_ENDPOINT:
		out.WriteString("    kind: endpoint\n")
	default:
		out.WriteString("    kind: rule\n")
	}
	for _, operation := range pin.GetOperations() {
		line := strings.TrimSpace(operation.GetMethod() + " " + operation.GetPath() + " " + operation.GetOperationId())
		if strings.Contains(line+" ", ": ") || strings.Contains(line, " #") {
			line = strconv.Quote(line)
		}
		fmt.Fprintf(&out, "      - %s\n", line)
	}
	fmt.Fprintf(&out, "    digest: %s\n", Digest(requirement))
	if pin.GetModel() != "" {
		fmt.Fprintf(&out, "    model: %s\n", strconv.Quote(pin.GetModel()))
	}
	return out.String()
}
