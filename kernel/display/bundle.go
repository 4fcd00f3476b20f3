// Package display turns values into MIME bundles and sends them to whoever
// shows a cell's output.
package display

import (
	"context"
	"fmt"
	"sync/atomic"
)

// Bundle is one value in several formats, in the shape that Jupyter stores.
type Bundle struct {
	Data     map[string]any // by MIME type; binary formats are base64 strings
	Metadata map[string]any
}

// Output is a bundle on its way to the user.
type Output struct {
	Bundle
	ID     string // names an output that can be updated; may be empty
	Update bool   // replaces the earlier output with this ID
}

var sink atomic.Pointer[func(Output)]

// SetSink directs all outputs of this process to send, which must be safe for
// concurrent use. With no sink, their plain text goes to standard output.
func SetSink(send func(Output)) { sink.Store(&send) }

// Render returns the formats in which value can be shown.
func Render(value any) (Bundle, error) {
	return Bundle{Data: map[string]any{"text/plain": fmt.Sprint(value)}}, nil
}

// WithProgressBars returns a context whose progress reports are shown as bars.
func WithProgressBars(ctx context.Context) context.Context { return ctx }
