// Package lists holds the steps over a slice that package slices lacks. None changes the slice that it is given.
package lists

import "slices"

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

// Pair finds what each item was before, by one key after another, and gives the earlier items that are left. Nothing is paired twice.
func Pair[T comparable](before, after []T, keys ...func(T) string) (was map[T]T, gone []T) {
	was, gone = map[T]T{}, slices.Clone(before)
	for _, key := range keys {
		free := map[string][]T{}
		for _, item := range after {
			if _, isPaired := was[item]; !isPaired {
				free[key(item)] = append(free[key(item)], item)
			}
		}
		gone = slices.DeleteFunc(gone, func(old T) bool {
			heirs := free[key(old)]
			if len(heirs) > 0 {
				was[heirs[0]], free[key(old)] = old, heirs[1:]
			}
			return len(heirs) > 0
		})
	}
	return was, gone
}

// DistinctBy keeps, in order, the first item of each key.
func DistinctBy[T any](items []T, key func(T) string) []T {
	seen := map[string]bool{}
	return Filter(items, func(item T) bool {
		isNew := !seen[key(item)]
		seen[key(item)] = true
		return isNew
	})
}
