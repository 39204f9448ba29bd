package pbr

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shadowpass/shadowpass/linear"
)

func TestAPanicOnAWorkerIsAnError(t *testing.T) {
	s, err := NewSky(linear.New(64, 32))
	if err != nil {
		t.Fatal(err)
	}
	s.Light.Pix = nil
	if err := s.Prefilter(); !strings.Contains(fmt.Sprint(err), "panic: runtime error") {
		t.Errorf("got %v", err)
	}
}
