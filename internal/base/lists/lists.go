// Package lists holds the steps over a slice that package slices lacks. None changes the slice that it is given.
package lists

// Map gives the result for each item, or nil if there are none.
func Map[T, R any](items []T, convert func(T) R) []R {
	if len(items) == 0 {
		return nil
	}
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = convert(item)
	}
	return results
}

// FlatMap joins the results for each item.
func FlatMap[T, R any](items []T, convert func(T) []R) (results []R) {
	for _, item := range items {
		results = append(results, convert(item)...)
	}
	return results
}

// Filter gives the items that match, or nil.
func Filter[T any](items []T, matches func(T) bool) (kept []T) {
	for _, item := range items {
		if matches(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Find gives the first item that matches, or the zero value.
func Find[T any](items []T, matches func(T) bool) (none T) {
	for _, item := range items {
		if matches(item) {
			return item
		}
	}
	return none
}

// Count gives the number of items that match.
func Count[T any](items []T, matches func(T) bool) (count int) {
	for _, item := range items {
		if matches(item) {
			count++
		}
	}
	return count
}

// Set holds true for each item.
func Set[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// Prefixed puts a prefix before each text.
func Prefixed(prefix string, texts []string) []string {
	return Map(texts, func(text string) string { return prefix + text })
}
