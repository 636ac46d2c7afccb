package english

import (
	"fmt"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	var got []string
	for _, sentence := range Split("The member’s `sign-in` (v1.2) can't take 10,000 ms; quickly stop.").WithoutAsides().Sentences() {
		got = append(got, fmt.Sprint(sentence.From(sentence.SkipAdverbs(0)).Name(), len(sentence)))
	}
	if want := "the member s sign in can t take 10 000 ms 8|stop 2"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func TestVerbAt(t *testing.T) {
	for text, want := range map[string]string{
		"cancelled": "cancel", "modifies": "modify", "creating": "create",
		"looks up": "look up", "sign-in": "sign in", "sent": "send", "read-only": "", "": "",
	} {
		if got := Split(text).VerbAt(0).Base; got != want {
			t.Errorf("%q is the verb %q, want %q", text, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	for text, want := range map[string]string{
		"APIKeys": "apiKey api-keys", "user IDs": "userId user-ids",
		"json_schema": "jsonSchema json-schemas", "Café status": "cafeStatus cafe-statuses", "書": " ",
	} {
		if name := NameOf(text); name.Singular().Camel()+" "+name.Plural().Kebab() != want {
			t.Errorf("%q gives %q and %q", text, name.Singular().Camel(), name.Plural().Kebab())
		}
	}
}

func TestWordClasses(t *testing.T) {
	if !List("sign.api-key").In(Split("needs API keys")) || Actor.In(Split("an order")) || !Actor.HasNoun("users") {
		t.Error("lists are misread")
	}
	if IsContent("the") || IsContent(",") || !IsContent("reply") || EndsInS("status") || !IsPlural("people") {
		t.Error("words are misread")
	}
	if !Split("It must show 角色").IsEnglish() || Split("Das System muss laufen").IsEnglish() || !Split("a b").Has("b") {
		t.Error("languages are misread")
	}
}

func TestNoVerbIsInTwoLists(t *testing.T) {
	for name, list := range vocabulary().lists {
		class, isVerbs := strings.CutPrefix(string(name), "verb.")
		for entry := range list.values {
			if entry == "" || entry != strings.ToLower(entry) || isVerbs && vocabulary().verbs[entry] != class {
				t.Errorf("[%s] has %q, which is empty, has capitals or is in another verb list", name, entry)
			}
		}
	}
}

func TestRegularPluralsAreTheInflectors(t *testing.T) {
	words := strings.Fields(
		"its sms news mews jeans corps pliers gallows scissors highjinks headquarters herpes diabetes shambles testes measles humans yes")
	for _, list := range vocabulary().lists {
		for word := range list.values {
			words = append(words, word+"s", word+"es")
		}
	}
	for _, word := range words {
		if isRegularPlural(word) && Singular(word) != inflector().Singular(word) {
			t.Errorf("%q gives %q, and the inflector %q", word, Singular(word), inflector().Singular(word))
		}
	}
}

func TestNumberedNamesGetTheInflectorsPlural(t *testing.T) {
	for _, noun := range []string{"ledger12", "s3", "status2", "7", "café1"} {
		if got, want := Plural(noun), inflector().Plural(noun); got != want {
			t.Errorf("%s: got %s, want %s", noun, got, want)
		}
	}
}
