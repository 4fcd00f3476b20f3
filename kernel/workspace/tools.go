package workspace

// Completion is the names that can replace code[Start:End].
type Completion struct {
	Start, End int // byte offsets
	Matches    []Match
}

// Match is one name that completes the code.
type Match struct {
	Text, Kind, Signature string
}

// Complete returns what can be typed at the byte offset cursor.
func (w *Workspace) Complete(code string, cursor int) Completion {
	return Completion{Start: cursor, End: cursor}
}

// Inspect returns the signature and documentation of the name at the byte offset cursor.
func (w *Workspace) Inspect(code string, cursor int) (help string, found bool) { return "", false }

// Readiness says whether a console should run code or wait for more:
// status is "complete", "incomplete" or "invalid".
func Readiness(code string) (status, indent string) { return "complete", "" }
