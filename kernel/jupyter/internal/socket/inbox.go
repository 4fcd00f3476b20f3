package socket

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"math"
)

// MaxMessage is the size in bytes past which an incoming message is dropped.
const MaxMessage = 64 << 20

const maxFrames = 1024

// The framing of ZMTP 3, from https://rfc.zeromq.org/spec/23/.
const (
	greetingSize = 64
	moreFlag     = 1 << 0
	longFlag     = 1 << 1
)

// inbox passes on only whole messages of an allowed size, because zmq4
// allocates whatever size a frame declares.
type inbox struct {
	source   *bufio.Reader
	greeting io.LimitedReader
	message  bytes.Buffer
}

func newInbox(conn io.Reader) *inbox {
	source := bufio.NewReader(conn)
	return &inbox{source: source, greeting: io.LimitedReader{R: source, N: greetingSize}}
}

func (in *inbox) Read(p []byte) (int, error) {
	if in.greeting.N > 0 {
		return in.greeting.Read(p)
	}
	if err := in.fill(); err != nil {
		return 0, err
	}
	return in.message.Read(p)
}

// fill waits until there is a message to read.
func (in *inbox) fill() error {
	for in.message.Len() == 0 {
		if err := in.takeMessage(); err != nil {
			return err
		}
	}
	return nil
}

// takeMessage buffers the next message, or skips it if it is too large.
func (in *inbox) takeMessage() error {
	in.message = bytes.Buffer{}
	var keep io.Writer = &in.message
	for frames, more := 1, true; more; frames++ {
		header, bodySize, err := in.peekHeader()
		if err != nil {
			return err
		}
		more = header[0]&moreFlag != 0
		size := int64(len(header)) + bodySize
		if frames > maxFrames || size > int64(MaxMessage-in.message.Len()) {
			in.message, keep = bytes.Buffer{}, io.Discard
		}
		if _, err := io.CopyN(keep, in.source, size); err != nil {
			return err
		}
	}
	return nil
}

func (in *inbox) peekHeader() (header []byte, bodySize int64, err error) {
	if header, err = in.source.Peek(2); err != nil {
		return nil, 0, err
	}
	if header[0]&longFlag == 0 {
		return header, int64(header[1]), nil
	}
	if header, err = in.source.Peek(9); err != nil {
		return nil, 0, err
	}
	return header, int64(min(binary.BigEndian.Uint64(header[1:]), math.MaxInt64/2)), nil
}
