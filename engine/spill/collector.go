package spill

var ballast []byte //nolint:unused // only its size matters

// EaseCollector gives the heap a floor. A run that streams holds only a few megabytes, and would else be
// collected a hundred times a second. The ballast is never touched, so it takes no memory itself.
func EaseCollector() { ballast = make([]byte, 20<<20) }
