package spec

import (
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// ownership is what a heading or a lead-in says of the routes after it.
type ownership int

const (
	ownRoutes ownership = iota
	// doubtfulRoutes follow a word such as "external" among others, which may as well name a resource.
	doubtfulRoutes
	// foreignRoutes are not the feature's to offer.
	foreignRoutes
)

// foreignWords head such routes in other languages.
const foreignWords = "スコープ外|対象外|依存|使用例|実行例|利用例|示例|範例|范例|将来|外部|范围外|範圍外|依赖|依賴|의존|예시|범위 외|" +
	"*abhängigkeit|*beispiel|dependência|dependencia|dépendance|ejemplo|exempl|fuera de|fora d"

func hasForeignWord(lead string) bool {
	lead = strings.ToLower(lead)
	for word := range strings.SplitSeq(foreignWords, "|") {
		if _, found := cutPhrase(lead, word); found {
			return true
		}
	}
	return strings.HasPrefix(lead, "例")
}

func ownershipOf(lead string) ownership {
	if lead == "" {
		return ownRoutes
	}
	words := english.Split(withoutNumbering(shortTitle(lead)))
	namesResource := english.List("sign.aside-noun").Has(words.At(0)) && words.Is(1, "api", "endpoints", "routes")
	switch {
	case namesResource:
		return ownRoutes
	case english.List("sign.aside").Titles(words), english.List("sign.foreign").Titles(words), hasForeignWord(lead):
		return foreignRoutes
	case english.List("sign.foreign").In(words):
		return doubtfulRoutes
	}
	return ownRoutes
}

// isAside reports whether a title is over prose that demands nothing, such as assumptions.
func (s *section) isAside() bool {
	return s.level > 1 && s.isTitled("sign.aside")
}

// isOutOfScope reports whether the title of s, or of a section above it, sets what it holds aside.
func (s *section) isOutOfScope() bool {
	return s != nil && (s.isTitled("sign.out-of-scope") || s.parent.isOutOfScope())
}

func (s *section) isTitled(signs english.List) bool {
	return signs.Titles(english.Split(shortTitle(s.title.Plain)))
}
