package shard_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/planted/planted/internal/shard"
)

func ExampleRanges() {
	fmt.Println(shard.Ranges([]int{1, 4, 5, 6, 9}))
	// Output: 1,4-6,9
}

func TestShardsHoldEveryTrialOnce(t *testing.T) {
	for trials := 1; trials < 12; trials++ {
		for count := 1; count < 15; count++ {
			dealt := make([]int, trials)
			for index := 1; index <= count; index++ {
				s := shard.Shard{Index: index, Count: count}
				for i := range s.Size(trials) {
					dealt[s.Trial(i)]++
				}
			}
			if slices.Min(dealt) != 1 || slices.Max(dealt) != 1 {
				t.Errorf("%d shards run each of %d trials %v times", count, trials, dealt)
			}
		}
	}
}

func TestParse(t *testing.T) {
	if s, err := shard.Parse("3/10"); err != nil || s != (shard.Shard{Index: 3, Count: 10}) {
		t.Errorf("3/10 gave %v, %v", s, err)
	}
	for _, bad := range []string{"", "3", "0/4", "5/4", "-1/4", "1/0", "a/b", "1/2/3", "1/1000001"} {
		if s, err := shard.Parse(bad); err == nil {
			t.Errorf("%q gave %v, want an error", bad, s)
		}
	}
}
