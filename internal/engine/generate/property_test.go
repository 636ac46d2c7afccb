package generate_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"
)

// TestMain seeds the property tests. Flags on the command line still win.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func oneOf(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }

func someOf(t *rapid.T, choices ...string) []string {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(choices), 0, 3, rapid.ID).Draw(t, "choices")
}

// wellFormed draws a use case whose verbs are clear and whose failures are anchored.
func wellFormed(t *rapid.T) object {
	noun := func() string {
		return oneOf(t, "the loan", "a loan record", "her loans", "the due date of the loan", "it",
			"an error response", "the 書籍", "a `<b>` | #1: \"tag\"", "2 no. 5 pencils", "the request")
	}
	preconditions := func() []string {
		return someOf(t, "The clerk is signed in", "The loan exists", "A valid card number is given", "It is raining", "The filter id is set")
	}
	requests := make([]string, rapid.IntRange(1, 8).Draw(t, "steps"))
	for i := range requests {
		requests[i] = oneOf(t, "", "Clerk ", "The clerk asks to ") +
			oneOf(t, "view", "list", "search for", "export", "create", "submit", "update",
				"replace", "delete", "cancel", "approve", "renew", "sign in to") + " " + noun()
	}
	source := useCase(requests...)
	var extensions []object
	for i, interaction := range source["interactions"].([]object) {
		interaction["actor_role"] = oneOf(t, "consumer", "consumer", "provider")
		interaction["response_description"] = oneOf(t, "returns", "creates", "updates", "removes", "shows") + " " + noun()
		interaction["preconditions"] = preconditions()
		interaction["postconditions"] = someOf(t, "Loan status changed to ON", "The loan has a due date", "All is well")
		for j, condition := range someOf(t, "The loan is not found", "The input is invalid",
			"The date is malformed", "The database is down", "Odd: yes") {
			extensions = append(extensions,
				extension(fmt.Sprintf("EXT-%d%c", i+1, 'a'+j), i+1, condition, oneOf(t, "failure", "failure", "success", "rejoin:1")))
		}
		if rapid.IntRange(0, 4).Draw(t, "alternative") == 0 {
			interaction["source_flow"] = "AF-01"
		}
	}
	source["alternative_flows"] = []object{{"id": "AF-01", "steps": source["basic_flow"]}}
	source["extensions"], source["preconditions"] = extensions, preconditions()
	source["title"] = oneOf(t, "Keep Loans", "no", "1.0", "借りる", "A: b # c")
	source["supporting_actors"] = someOf(t, "Catalog Service", "C++ Bridge", "司書", "Mail (SMTP)")
	return source
}

func TestAnyWellFormedUseCaseGeneratesAContractThatPasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := asDocument(t, "uc.json", wellFormed(t))
		mustPass(t, source, run(t, request(source)))
	})
}

// removal is an annotation, with the step that must fail without it.
type removal struct {
	from      object
	key, step string
}

func removals(contract object) []removal {
	info := contract["info"].(object)
	all := []removal{{info, "x-prototype", "7"}, {info, "x-source-use-case", "1"}}
	for _, item := range contract["paths"].(object) {
		for _, value := range item.(object) {
			op := value.(object)
			all = append(all, removal{op, "x-source-interaction", "6"}, removal{op, "x-source-step", "6"}, removal{op, "x-source-flow", "6"},
				removal{op, "operationId", "3"}, removal{op, "summary", "3"})
			for status, response := range op["responses"].(object) {
				if status >= "400" {
					all = append(all, removal{response.(object), "x-source-extension", "5"})
				}
			}
		}
	}
	if internal, ok := contract["x-internal-operations"].([]any); ok {
		all = append(all, removal{contract, "x-internal-operations", "8"})
		for _, entry := range internal {
			all = append(all, removal{entry.(object), "source_step", "8"})
		}
	}
	slices.SortFunc(all, func(a, b removal) int { return strings.Compare(fmt.Sprint(a.key, a.from), fmt.Sprint(b.key, b.from)) })
	return all
}

func TestRemovingAnAnnotationFailsItsStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := asDocument(t, "uc.json", wellFormed(t))
		report := run(t, request(source))
		var contract object
		if err := yaml.Unmarshal([]byte(file(report, ".yaml").GetText()), &contract); err != nil {
			t.Fatal(err)
		}
		all := removals(contract)
		gone := all[rapid.IntRange(0, len(all)-1).Draw(t, "annotation")]
		delete(gone.from, gone.key)

		steps, messages := failedSteps(judge(t, source, asDocument(t, "contract.json", contract), file(report, ".md")))
		// These two also carry what other steps look for: an interaction's operation, failures and actors.
		shared := gone.key == "x-source-interaction" || gone.key == "x-internal-operations"
		if !slices.Contains(steps, gone.step) || len(steps) > 1 && !shared {
			t.Fatalf("without %s, steps %v fail, want %s:%s", gone.key, steps, gone.step, messages)
		}
	})
}

// jumble draws words that the readers react to, in an order that need not make sense.
func jumble(t *rapid.T) string {
	words := strings.Fields(`System users MUST not be able is allow to the a an of by with and , ( ) : ; 's it order orders tags id status
		list create delete deletion view manage approve sign in when that endpoint provide return 404 202 302 GET POST /a /a/{id} /a/:b/{b} /{}
		at least most between 1 5 -2 0.5 one characters filter required has request record 角色 _`)
	return "Then " + strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 14).Draw(t, "words"), " ")
}

func TestAnyWordingGeneratesAContractThatPasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		requirements := []string{"Users can create an order"}
		for range 5 {
			requirements = append(requirements,
				oneOf(t, "", "Users can ", "System MUST ", "System MUST provide ")+strings.TrimPrefix(jumble(t), oneOf(t, "Then ", "!")))
		}
		source := featureSpec("- **Order**: Has "+jumble(t)+"\n  - "+jumble(t), requirements...)
		mustPass(t, source, run(t, request(source)))

		told := useCase(strings.TrimPrefix(jumble(t), "Then ")+" now", "views it", "views it", "views it", "views it")
		told["preconditions"], told["postconditions"] = []string{jumble(t)}, object{"success": []string{jumble(t)}}
		told["interactions"].([]object)[1]["response_description"] = jumble(t)
		source = asDocument(t, "uc.json", told)
		mustPass(t, source, run(t, request(source)))
	})
}
