package basetests

import "github.com/specreferee/referee/internal/base/lazy"

// The matchers of test libraries that expect an error, that accept one value, and that accept many.
var (
	errorMatcher = lazy.Regexp(`^(?:toThrow|assertThrows|assertRaises|Panics|Throws?(?:[A-Z]|$)|[sS]houldThrow|assertFails|expectException)|` +
		`^(?:throws?|raises|rejects|raise_error|raise_exception|assert_raises?|must_raise)$`)
	exactMatcher = lazy.Regexp(`(?i)equal|(?:^|_)eql?$|^(?:to|should)?Be$|^is$|^assertIs|same|diff|snapshot|exactly|^len$|length$|size$|` +
		`calledwith|equivalent|count$|^match_array$|^assertExactJson$`)
	looseMatcher = lazy.Regexp(
		`(?i)approx|almost|canonicaliz|ignoringcase|closeto|in_?delta|in_?epsilon|within$|greater|less(?:than|equal|orequal)?$|between$|` +
			`^(?:toBe|is|be_|assert_?)?(?:above|below|least|most|truthy|defined|` +
			`positive)$|not_?(?:be)?(?:equal|null|none|nil|empty|zero)|^assert_ne$|` +
			`^(?:to|assert_?|should|must_)?(?:contains?|includes?|match(?:es|object)?|regexp?|subset)$|` +
			`containing$|^assertIn$|^(?:should|to|assertString)?(?:has|starts?|ends?)_?(?:prefix|suffix|with)$|` +
			`instance_?(?:of)?$|^typeof$|^any(?:thing)?$|^(?:Base)?Exception$|^Throwable$|^StandardError$|` +
			`lessthan|inrange$|withdelta$|plusorminus|close_to$|^(?:should|assert|` +
			`are)?not(?:be|same)$|^(?:refute|wont)(?:_|$)|^(?:not_to|to_not)$|` +
			`kind_of$|^be_(?:an?|present|falsey)$|^assert_operator$|(?:be|is)(?:oftype|type|assignable\w*)$|^throwsany|beoneof$|bepositive$|` +
			`^(?:assertIs|toBe)(?:int|float|numeric|string|array|bool|object)$|containsstring|matchesregular|^haveKey$|haskey$`)
	// bareErrorMatcher matches those that accept any error when they are given none.
	bareErrorMatcher = lazy.Regexp(`^(?:toThrow|raise_error$|raise_exception$|assert_raises$|assertFails$)`)
)
