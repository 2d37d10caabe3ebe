package salamander

import "slices"

func firstOf[T any](list []T, n int) []T { return list[:min(n, len(list))] }

func sortedIndices(n int, compare func(i, j int) int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, compare)
	return order
}
