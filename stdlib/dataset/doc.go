// Package dataset reads and writes tables, matrices and graphs.
//
// A file gives the same result however it was saved or, where it can be read
// in two ways, an error that names the cause and the [Option] that settles it.
// A missing value is never read as zero, and whatever is left out is counted.
// Writers replace a file only once the new contents are complete.
package dataset
