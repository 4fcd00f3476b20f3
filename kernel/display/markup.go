package display

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
)

// Markdown is text that is shown typeset, with formulas between dollar signs.
type Markdown string

// Display implements [Displayer].
func (m Markdown) Display() any { return textBundle(string(m)).with("text/markdown", string(m)) }

// HTML is markup that is passed to the browser as it is.
// Put text from elsewhere through html.EscapeString first.
type HTML string

// Display implements [Displayer].
func (h HTML) Display() any { return textBundle(string(h)).with(mimeHTML, string(h)) }

// SVG is the source of a picture.
type SVG string

// Display implements [Displayer].
func (s SVG) Display() any { return textBundle("[SVG image]").with("image/svg+xml", string(s)) }

// LaTeX is a formula that is shown typeset. It may bring its own delimiters.
type LaTeX string

// Display implements [Displayer].
func (l LaTeX) Display() any {
	source := strings.TrimSpace(string(l))
	delimited := strings.Contains(strings.ReplaceAll(source, `\$`, ""), "$") ||
		strings.HasPrefix(source, `\[`) || strings.HasPrefix(source, `\(`)
	if !delimited {
		source = "$$" + source + "$$"
	}
	return textBundle(string(l)).with("text/latex", source)
}

// ownBundle completes a bundle that a user made, and checks that it can be sent.
func ownBundle(b Bundle) (Bundle, error) {
	whole := textBundle("[rich output]")
	maps.Copy(whole.Data, b.Data)
	maps.Copy(whole.Metadata, b.Metadata)
	for mime, data := range whole.Data {
		if _, isText := data.(string); !isText && !strings.HasSuffix(mime, "json") {
			return Bundle{}, fmt.Errorf("the bundle's %s is a %T; it must be a string, in base64 if it is binary", mime, data)
		}
	}
	if _, err := json.Marshal(whole); err != nil {
		return Bundle{}, fmt.Errorf("the bundle cannot be sent: %w", err)
	}
	return whole, nil
}
