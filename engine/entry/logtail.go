package entry

import (
	"strings"
	"sync"

	"spoon/engine/logs"
)

// longestLogText is how many bytes of an entry's log its result keeps.
const longestLogText = 64 << 10

// logTail keeps the last lines of a log.
type logTail struct {
	mu    sync.Mutex
	lines []string
	size  int
}

func (t *logTail) add(line logs.Line) {
	text := line.String() + "\n"
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lines, t.size = append(t.lines, text), t.size+len(text)
	for t.size > longestLogText && len(t.lines) > 1 {
		t.lines, t.size = t.lines[1:], t.size-len(t.lines[0])
	}
}

func (t *logTail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.Join(t.lines, "")
}
