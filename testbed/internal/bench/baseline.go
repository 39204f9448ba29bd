package bench

import (
	"encoding/json"
	"fmt"
	"math"

	"github.com/shadowpass/shadowpass/internal/files"
)

// A Change is how a run compares with an earlier one.
type Change struct {
	Median   float64 `json:"median_ms"`        // of the earlier one
	Slowdown float64 `json:"slowdown_percent"` // negative if it is now faster
	Noise    float64 `json:"noise_percent"`    // of the two together
}

// ReadBaseline reads what an earlier run wrote with --json.
func ReadBaseline(path string) (*Report, error) {
	const mostBytes = 1 << 20
	text, err := files.Read(path, mostBytes)
	if err != nil {
		return nil, err
	}
	var r Report
	if err := json.Unmarshal(files.TrimBOM(text), &r); err != nil {
		return nil, fmt.Errorf("%s: it is not what bench --json writes: %w", path, err)
	} else if r.Median < 1e-3 {
		return nil, fmt.Errorf("%s: it has no median_ms; write it with bench --json, and without --sweep", path)
	}
	return &r, nil
}

// Compare sets the report's Baseline. It returns the ways in which the two runs were not alike.
func (r *Report) Compare(old *Report) (differences []string) {
	r.Baseline = &Change{old.Median, 100 * (r.Median/old.Median - 1), math.Hypot(r.Noise, old.Noise)}
	for _, setting := range [][3]string{
		{"size", old.Size, r.Size}, {"quality", old.Quality, r.Quality}, {"filter", old.Filter, r.Filter},
		{"ambient", old.Ambient, r.Ambient}, {"cull", old.Cull, r.Cull}, {"renderer", old.Renderer, r.Renderer},
		{"splits", old.Splits, r.Splits},
		{"frames", fmt.Sprint(old.Frames), fmt.Sprint(r.Frames)}, {"cores", fmt.Sprint(old.Cores), fmt.Sprint(r.Cores)},
	} {
		if setting[1] != setting[2] && setting[1] != "" {
			differences = append(differences, fmt.Sprintf("%s %s, and this run has %s", setting[0], setting[1],
				setting[2]))
		}
	}
	return differences
}

// String says it for a person.
func (c *Change) String() string {
	way, doubt := "slower", ""
	if c.Slowdown < 0 {
		way = "faster"
	}
	if math.Abs(c.Slowdown) <= c.Noise {
		doubt = ", so that may be no change"
	}
	return fmt.Sprintf("%.1f%% %s than %.3f ms; the noise is %.1f%%%s", math.Abs(c.Slowdown), way, c.Median, c.Noise,
		doubt)
}
