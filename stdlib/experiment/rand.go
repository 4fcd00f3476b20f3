package experiment

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// Rand returns a generator whose stream is fixed by seed. It is unrelated to
// the streams of a sweep's trials, and is not safe for concurrent use.
func Rand(seed uint64) *rand.Rand {
	return rand.New(rand.NewPCG(streamState(seed, math.MaxUint64)))
}

// TrialRand returns the generator that a sweep with this seed gives to the
// trial with this number, counted from 0. It panics if trial is negative.
func TrialRand(seed uint64, trial int) *rand.Rand {
	if trial < 0 {
		panic(fmt.Errorf("experiment: trial is %d, must be at least 0", trial))
	}
	return rand.New(rand.NewPCG(streamState(seed, uint64(trial))))
}

// streamState maps its arguments one-to-one onto PCG states, scrambled because
// nearby states give correlated streams. Stored results depend on this map.
func streamState(seed, stream uint64) (high, low uint64) {
	high = splitMix(seed)
	low = splitMix(high ^ splitMix(stream))
	return splitMix(high + low), low
}

// splitMix is one step of SplitMix64, a bijection.
func splitMix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
