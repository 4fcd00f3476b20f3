package partition_test

import (
	"fmt"

	"github.com/planted/planted/stdlib/partition"
)

func Example() {
	truth := partition.FromNames([]string{"cat", "cat", "cat", "dog", "dog", "dog"})
	labels := []int{1, 1, 0, 0, 0, 0}
	fmt.Println(partition.Errors(labels, truth), partition.Wrong(labels, truth))
	fmt.Println(partition.Confusion(labels, truth))
	// Output:
	// 1 [2]
	// Confusion table
	// first \ second  0  1
	// 0               1  3
	// 1               2  0
}
