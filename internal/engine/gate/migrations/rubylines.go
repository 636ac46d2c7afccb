package migrations

import (
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
)

var rubyPiece = lazy.Regexp(`#.*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|%[qQ]?\([^)]*\)|%[qQ]?\{[^}]*\}|<<[~-]?['"]?[A-Z_]+['"]?`)

// rubyLine is a line of Ruby with the lines that continue it.
type rubyLine struct {
	number, indent int
	// code has blanks where text has comments and strings.
	text, code string
	// sql is what its strings and heredoc hold, from the line sqlLine.
	sql     string
	sqlLine int
}

func rubyLines(text string) (lines []rubyLine, isTooDeep bool) {
	depth := 0
	raw := strings.Split(strings.ReplaceAll(text, "\r", ""), "\n")
	until := func(from int, end string) int {
		for from < len(raw) && strings.TrimSpace(raw[from]) != end {
			from++
		}
		return min(from, len(raw))
	}
	for index := 0; index < len(raw); index++ {
		line := rubyLine{number: index + 1, sqlLine: index +
			1, text: raw[index], indent: len(raw[index]) - len(strings.TrimLeft(raw[index], " \t"))}
		if strings.HasPrefix(line.text, "=begin") {
			index = until(index, "=end")
			continue
		}
		for last := line.text; index+1 < len(raw) && index-line.number < longestCall && continues(line.text, last); {
			index++
			last = raw[index]
			line.text += "\n" + last
		}
		line.code = rubyPiece().ReplaceAllStringFunc(line.text, func(piece string) string {
			if strings.HasPrefix(piece, "<<") {
				end := until(index+1, strings.Trim(piece, `<~-'"`))
				line.sql, line.sqlLine, index = strings.Join(raw[min(index+1, end):min(end, len(raw))], "\n"), index+2, end
			} else if piece[0] != '#' {
				line.sql += strings.TrimLeft(piece[:len(piece)-1], "%qQ")[1:]
			}
			return strings.Repeat(" ", len(piece))
		})
		if depth = depthAfter(line.code, depth); depth > maxDepth {
			return nil, true
		}
		if strings.TrimSpace(line.code) != "" {
			lines = append(lines, line)
		}
	}
	return lines, false
}

var rubyBlockEdge = lazy.Regexp(`[(\[{)\]}]|\b(?:do|end)\b|^\s*(?:if|unless|case|begin|while|until|def|class|module)\b`)

// depthAfter follows the brackets and blocks of a line, and stops when they pass maxDepth.
func depthAfter(code string, depth int) int {
	for _, edge := range rubyBlockEdge().FindAllString(code, -1) {
		if edge == "end" || strings.ContainsAny(edge, ")]}") {
			depth = max(depth-1, 0)
		} else if depth++; depth > maxDepth {
			break
		}
	}
	return depth
}

// longestCall bounds the lines that are joined into one.
const longestCall = 40

// continues reports whether a call goes on in the next line: after a comma or bracket, or inside a string.
func continues(text, last string) bool {
	code := rubyPiece().ReplaceAllString(text, "_")
	return !strings.Contains(last, "<<") && (strings.Contains(code, `"`) || strings.ContainsAny(code[max(0, len(code)-1):], `,(\`))
}
