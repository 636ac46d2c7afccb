package acceptance

import "strings"

func (r *reader) gherkin(text string, number int, section *candidate) {
	owner, tagged := section, ""
	for line := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(text, "\u00a0", " "), "：", ": ")) {
		line = strings.TrimSpace(line)
		switch found := readOpening(line); {
		case strings.HasPrefix(line, "@") || strings.HasPrefix(line, "#"):
			for word := range strings.FieldsSeq(strings.TrimLeft(line, "# ")) {
				id := readOpening(word).id
				if id != "" && (tagged == "" && line[0] == '@' && !isReference(id) || isAcceptanceCode(id)) {
					tagged = id
				}
			}
		case strings.HasPrefix(strings.ToLower(line), "feature:"):
			tagged = ""
		case found.labelled && strings.Contains(line, ":"):
			if owner = r.add(section, scenarioForm, number, line); tagged != "" {
				owner.id, tagged = tagged, ""
			}
		default:
			owner.note(line)
		}
		number++
	}
}
