package worker

import (
	"os"
	"sync"
	"unicode/utf8"

	"github.com/planted/planted/kernel/internal/platform"
)

// pipeCapacity is at least what any system's pipe holds, so that one read empties it.
const pipeCapacity = 1 << 20

// capture turns what is written to a pipe into text that never ends inside a character.
type capture struct {
	pipe *os.File
	emit func(text string)

	mu      sync.Mutex
	buffer  []byte
	partial int // bytes of an unfinished character at the start of buffer
	ended   bool
}

func newCapture(pipe *os.File, emit func(string)) *capture {
	c := &capture{pipe: pipe, emit: emit, buffer: make([]byte, utf8.UTFMax+pipeCapacity)}
	go func() {
		defer pipe.Close()
		for c.drain() {
			platform.AwaitReadable(pipe)
		}
	}()
	return c
}

// drain emits all that was written before the call, and reports whether more can come.
func (c *capture) drain() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended || !platform.Readable(c.pipe) {
		return !c.ended
	}
	count, err := c.pipe.Read(c.buffer[c.partial:])
	c.ended = err != nil
	text := c.buffer[:c.partial+count]
	whole := wholeCharacters(text)
	if whole > 0 {
		c.emit(string(text[:whole]))
	}
	c.partial = copy(c.buffer, text[whole:])
	return !c.ended
}

// finish drains the pipe and gives up on an unfinished character.
func (c *capture) finish() {
	c.drain()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.partial > 0 {
		c.emit(string(utf8.RuneError))
		c.partial = 0
	}
}

// wholeCharacters returns the length of text without a last character that lacks bytes.
func wholeCharacters(text []byte) int {
	for start := len(text) - 1; start >= max(0, len(text)-utf8.UTFMax); start-- {
		if utf8.RuneStart(text[start]) {
			if utf8.FullRune(text[start:]) {
				break
			}
			return start
		}
	}
	return len(text)
}
