package packed

import "runtime"

// Warm asks the processor's cache for the bytes at some places, which are about to be read.
// Reads that miss the cache overlap in a loop this short, where they would each stall a longer one.
func Warm(data []byte, places []int) {
	var sum byte
	for _, at := range places {
		if at < len(data) {
			sum += data[at]
		}
	}
	runtime.KeepAlive(sum) // or the reads would be optimised away
}
