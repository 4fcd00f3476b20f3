package dataset

// Option settles something that a reader would otherwise work out from the file.
type Option func(*settings)

// settings holds what the options said; a zero field is worked out from the file.
type settings struct {
	encoding  string
	delimiter rune
	decimal   rune
	header    *bool
	skipLines *int
	without   map[int]bool
	comments  *bool
	missing   []string
}

func newSettings(options []Option) settings {
	var s settings
	for _, option := range options {
		option(&s)
	}
	return s
}

// WithEncoding names the encoding of a file that has no byte-order mark and
// is not UTF-8, such as "windows-1252", "shift_jis" or "utf-16le".
func WithEncoding(name string) Option { return func(s *settings) { s.encoding = name } }

// WithDelimiter sets the character between cells. A space stands for any run
// of spaces and tabs.
func WithDelimiter(delimiter rune) Option { return func(s *settings) { s.delimiter = delimiter } }

// WithDecimal sets the decimal mark, '.' or ','. The other of the two may then
// group thousands.
func WithDecimal(mark rune) Option { return func(s *settings) { s.decimal = mark } }

// WithHeader says whether the first row holds the names of the columns.
func WithHeader(present bool) Option { return func(s *settings) { s.header = &present } }

// WithSkipLines says that the table starts right after the first n lines.
func WithSkipLines(n int) Option { return func(s *settings) { s.skipLines = &n } }

// WithoutLines leaves out lines of a table, counted from 1, such as a row of
// units or a footnote.
func WithoutLines(lines ...int) Option {
	return func(s *settings) {
		if s.without == nil {
			s.without = map[int]bool{}
		}
		for _, line := range lines {
			s.without[line] = true
		}
	}
}

// WithComments says whether the lines of a table that start with # are comments.
func WithComments(present bool) Option { return func(s *settings) { s.comments = &present } }

// WithMissing names further cells that stand for a missing value, such as "-999".
func WithMissing(cells ...string) Option {
	return func(s *settings) { s.missing = append(s.missing, cells...) }
}
