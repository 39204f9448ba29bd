// Package pass holds the passes of a view. Each is a type in its own file, which owns its targets and names its inputs.
// To add one, write that file and add a line to [NewList].
package pass
