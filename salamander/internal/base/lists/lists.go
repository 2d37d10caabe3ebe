// Package lists has the few operations on slices that package slices lacks.
package lists

import "slices"

// First returns the first n items, or all if there are fewer.
func First[T any](list []T, n int) []T { return list[:min(n, len(list))] }

// Map returns f of each item. It is nil for an empty list.
func Map[T, U any](list []T, f func(T) U) []U {
	if len(list) == 0 {
		return nil
	}
	mapped := make([]U, len(list))
	for i, item := range list {
		mapped[i] = f(item)
	}
	return mapped
}

// Filter returns a new list of the items that keep accepts.
func Filter[T any](list []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range list {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Indices returns 0 to n−1.
func Indices(n int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// Order returns 0 to n−1, sorted stably by compare.
func Order(n int, compare func(i, j int) int) []int {
	order := Indices(n)
	slices.SortStableFunc(order, compare)
	return order
}
