package probes

import (
	"os"
	"strconv"
)

func Tune(name string, usual float64) float64 {
	if v, err := strconv.ParseFloat(os.Getenv(name), 64); err == nil {
		return v
	}
	return usual
}

var tuneSurfelCone, tuneProbeCone, tuneLeast = Tune("SC", 0.7), Tune("PC", 0.45), Tune("LEAST", 1)
