package acceptance

import "strings"

var (
	dashedID      = pattern(`([A-Z])–(\d)`)
	otherBullet   = pattern(`(?m)^([ \t]*)[•◦▪‣·–—][\t\p{Zs}]`)
	joinedHeading = pattern(`(?m)^(#{2,6})([^#\s])`)
)

// plainHyphens undoes the hyphens that word processors put in an id.
func plainHyphens(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\u2010", "-"), "\u2011", "-")
	if strings.Contains(text, "–") {
		return dashedID().ReplaceAllString(text, "$1-$2")
	}
	return text
}

// asMeant mends the slips of typing by which a criterion would be lost. Lines keep their numbers.
func asMeant(text string) string {
	return joinedHeading().ReplaceAllString(otherBullet().ReplaceAllString(plainHyphens(text), "$1- "), "$1 $2")
}
