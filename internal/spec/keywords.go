package spec

import (
	"slices"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

const (
	noKeyword = pb.StepKeyword_STEP_KEYWORD_UNSPECIFIED
	given     = pb.StepKeyword_STEP_KEYWORD_GIVEN
	when      = pb.StepKeyword_STEP_KEYWORD_WHEN
	then      = pb.StepKeyword_STEP_KEYWORD_THEN
	and       = pb.StepKeyword_STEP_KEYWORD_AND
	but       = pb.StepKeyword_STEP_KEYWORD_BUT
)

// dialects has a line for each language: its words for Given, When, Then, And
// and But. Specs use more than Gherkin's own, such as 実行 and 結果.
const dialects = `given;when;then;and;but
前提条件|前提;もし|実行|操作|条件;ならば|期待結果|結果;かつ|且つ;しかし|但し|ただし
假如|假设|假設|假定|给定|給定|已知;当|當;那么|那麼|则|則|结果;而且|并且|並且|同时|同時|且;但是
조건|전제|먼저|주어진 상황;만일|만약|실행;그러면|결과;그리고;하지만
gegeben seien|gegeben sei|gegeben|angenommen;wenn;dann;und;aber
dado que|dado|dada|dados|dadas;cuando|quando;entonces|então|entao;y|e;pero|mas
étant donné que|étant donnée|étant donnés|étant donné|etant donné|soit;quand|lorsque;alors;et;mais
dato che|dato;quando;allora;e;ma
gegeven;wanneer|als;dan;en;maar
дано|допустим;когда;тогда;и;но`

// keyword is a word that opens a step, in lower case.
type keyword struct {
	word      string
	part      pb.StepKeyword
	languages uint // A bit for each line of dialects that has the word.
}

// keywords holds the keywords by their first character, the longest first.
var keywords = sync.OnceValue(func() map[rune][]keyword {
	byInitial := map[rune][]keyword{}
	for language, line := range strings.Split(dialects, "\n") {
		for i, words := range strings.Split(line, ";") {
			for word := range strings.SplitSeq(words, "|") {
				initial := []rune(word)[0]
				alike := byInitial[initial]
				if at := slices.IndexFunc(alike, func(k keyword) bool { return k.word == word }); at >= 0 {
					alike[at].languages |= 1 << language
				} else {
					byInitial[initial] = append(alike, keyword{word, given + pb.StepKeyword(i), 1 << language})
				}
			}
		}
	}
	// Japanese and Chinese share characters, and specs mix their words.
	const japanese, chinese = 1 << 1, 1 << 2
	for _, alike := range byInitial {
		for i := range alike {
			if alike[i].languages&(japanese|chinese) != 0 {
				alike[i].languages |= japanese | chinese
			}
		}
		slices.SortStableFunc(alike, func(a, b keyword) int { return len(b.word) - len(a.word) })
	}
	return byInitial
})
