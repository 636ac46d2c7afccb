package spec

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// topic is what a heading says its section is about.
type topic int

const (
	topicNone topic = iota
	topicRequirements
	topicQualities // Non-functional requirements.
	topicCitations // Requirements are mentioned there, not declared.
	topicEntities
	topicAcceptance
	topicEdgeCases
)

// topicWords is in order of precedence: "Requirements Traceability" is about citations.
// Each phrase starts a word, or with a * before it may end a compound.
var topicWords = []struct {
	topic topic
	words string
}{
	{topicRequirements, "functional and non|functional & non"},
	{topicQualities, "non-functional|nonfunctional|non functional|quality attribute|非機能|非功能|비기능|nicht-funktional|nichtfunktional|" +
		"nicht funktional|no funcional|não funciona|não-funciona|non fonctionnel|non-fonctionnel|нефункциональн"},
	{topicCitations, "clarifications|traceability|coverage matrix|requirement coverage|requirements coverage|requirement mapping|" +
		"requirements mapping|checklist|changelog|change log|revision history|out of scope|non-goals|open questions|" +
		"requirement completeness|section requirements|明確化|澄清|トレーサビリティ|追溯|스코프 외|명확화|klarstellungen|aclaraciones|esclarecimentos"},
	{topicEdgeCases, "edge case|edge-case|corner case|エッジケース|边界情况|边缘情况|边界条件|邊界情況|邊界案例|邊緣案例|엣지 케이스|예외 상황|경계 조건|" +
		"randfälle|grenzfälle|sonderfälle|casos límite|casos borde|casos extremos|casos de borda|casos limite|cas limites|граничные случаи"},
	{topicAcceptance, "acceptance scenario|acceptance criteri|acceptance test|test scenario|受け入れシナリオ|受入シナリオ|受け入れ基準|受入基準|受け入れ条件|受入条件|" +
		"验收场景|验收标准|验收条件|驗收場景|驗收情境|驗收標準|인수 시나리오|수용 시나리오|수락 시나리오|인수 조건|인수 기준|수용 기준|수락 기준|akzeptanzszenari|akzeptanzkriteri|" +
		"abnahmekriteri|abnahmeszenari|de aceptación|de aceitação|de aceite|d'acceptation|d’acceptation|di accettazione|приемки|приёмки"},
	{topicEntities, "key entitie|key entity|core entitie|core entity|domain entitie|domain entity|" +
		"data entitie|data entity|main entitie|main entity|" +
		"data model|domain model|エンティティ|データモデル|实体|實體|数据模型|資料模型|" +
		"엔티티|엔터티|핵심 개체|데이터 모델|entitäten|kernentitäten|schlüsselentitäten|hauptentitäten|*datenmodell|" +
		"entidades|modelo de datos|modelo de dados|entités|entità|сущности"},
	{topicRequirements, "requirements|functional requirement|要件|需求|功能要求|요구사항|요구 사항|*anforderungen|" +
		"requisitos|requerimientos|exigences|requisiti|требования"},
}

func topicOf(title string) topic {
	title = strings.ToLower(title)
	for _, entry := range topicWords {
		for word := range strings.SplitSeq(entry.words, "|") {
			if after, found := cutPhrase(title, word); found && (entry.topic != topicCitations || !namesSubject(after)) {
				return entry.topic
			}
		}
	}
	name, _, _ := strings.Cut(withoutNumbering(title), "(")
	switch strings.Trim(name, " :：") {
	case "entities":
		return topicEntities
	case "scenarios", "acceptance":
		return topicAcceptance
	}
	return topicNone
}

// cutPhrase gives what follows a phrase of topicWords in a title.
func cutPhrase(title, phrase string) (after string, found bool) {
	phrase, endsCompound := strings.CutPrefix(phrase, "*")
	before, after, found := strings.Cut(title, phrase)
	if !found {
		return "", false
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(phrase)
	return after, endsCompound || !unicode.Is(unicode.Latin, last) || !unicode.Is(unicode.Latin, first)
}

// namesSubject reports whether the rest of a title makes a feature of the words before it: "Checklist sharing".
func namesSubject(rest string) bool {
	next := english.Split(shortTitle(rest)).At(0)
	return strings.HasPrefix(rest, " ") && english.IsContent(next) && next[0] >= 'a' && next[0] <= 'z' &&
		!english.List("heading-filler").HasNoun(next) && !english.List("record-filler").HasNoun(next) && !strings.HasSuffix(next, "ed")
}

var numbering = lazy.Regexp(`^[^\pL\pN` + "`" + `.]*(?:\d+(?:\.\d+)*[.)]? +)?`)

// withoutNumbering drops the section number or the emoji before a heading's words.
func withoutNumbering(title string) string {
	return title[len(numbering().FindString(title)):]
}

var (
	// storyHeading captures a story's number and the rest.
	storyHeading = lazy.Regexp(`^(?:(?i:user story|story|ユーザーストーリー|ストーリー|用户故事|用戶故事|使用者故事|사용자 스토리|유저 스토리|사용자 이야기|` +
		`historia de usuario|história d[eo] usuário|récit utilisateur|histoire utilisateur|benutzergeschichte|пользовательская история)|US)` +
		`[ #-]*(?:US-?)?([A-Z]?\d+(?:\.\d+)*[a-zA-Z]?)\b(.*)`)
	priorityCode = lazy.Regexp(`\b[Pp]\d\b`)
	// storyNote is the priority in a story's heading, with whatever follows it.
	storyNote = lazy.Regexp(`[(（\[][^()（）\[\]]*\b[Pp]\d\b.*`)
	// scenarioHeading captures a scenario's title.
	scenarioHeading = lazy.Regexp(
		`^(?i:(?:acceptance |test |user )?scenario(?: outline)?|シナリオ|场景|場景|情境|시나리오|szenario|escenario|cenário|scénario|сценарий)` +
			`(?: ?[A-Z]{0,3}-?\d+(?:\.\d+)*[a-z]?\b *[:：.)–—-]?| [A-Z] *[:：.–—-]| *[:：–—]| - ) *(.*)`)
	// numberedRequirement captures the number and the title of a Kiro heading.
	numberedRequirement = lazy.Regexp(`^(?i:requirement|要件|需求|요구사항|anforderung|requisito|exigence) ?(\d+(?:\.\d+)*)\b[ :：.–—-]*(.*)`)
	// namedRequirement captures the title of an OpenSpec heading.
	namedRequirement = lazy.Regexp(`^(?i:requirement) ?[:：] *(.+)`)
	titleLabel       = lazy.Regexp(
		`^(?i:(?:feature |functional |product )?(?:specification|spec|requirements(?: document)?)|feature|機能仕様書?|功能规格(?:说明书?)?|功能規格書?|` +
			`기능 (?:명세서?|사양서?)|(?:feature-|funktions)?spezifikation|especifica[^:]{0,30}|spécification[^:]{0,30}) ?[:：] *`)
	obligation = lazy.Regexp(`(?i)\b(?:must|shall)\b`)
)
