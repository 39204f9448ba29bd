package window

import (
	"errors"
	"strings"
	"testing"
)

func TestTheReasonForNoWindowIsTheRealOne(t *testing.T) {
	for _, c := range []struct {
		system, display, wayland string
		libraries                bool
		want                     string
	}{
		{"linux", "", "", false, "there is no display"}, {"linux", "", "wayland-0", true, "XWayland"},
		{"linux", ":7", "", false, "libx11-6"}, {"linux", ":7", "wayland-0", true, "DISPLAY=:7"},
		{"darwin", "", "", true, "SSH (its words)"}, {"windows", "", "", true, ": its words"},
	} {
		environment := map[string]string{"DISPLAY": c.display, "WAYLAND_DISPLAY": c.wayland}
		err := explain(c.system, func(name string) string { return environment[name] }, c.libraries, "its words\n")
		if !errors.Is(err, ErrNoDisplay) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}
