// Package platform holds the handling of processes and pipes that differs
// between Unix and Windows.
package platform
