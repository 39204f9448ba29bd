// Package spatial has the geometry that several packages share and users do not need: float64 vectors, median
// splits, and finding the subject among some boxes.
package spatial
