//go:build cgo

package render_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/shadowpass/shadowpass/internal/testkit"
)

// The command check is audited too. These tests have what it lacks: users' effects, several views, slides and
// panoramas. With NaN in all new storage, they also fail if a picture reads what was never written.
func TestEffectsAndSkiesPassTheAudit(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs other tests again")
	}
	audit := testkit.NewAudit(t, 0xff)
	child := exec.CommandContext(t.Context(), os.Args[0],
		"-test.run=AShaderShapes|AChangedMesh|ASecondView|ShowsAView|PassesRead|DebugLines|Furnace|Slide|Project")
	child.Env = append(os.Environ(), audit.Environment...)
	if out, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	if found := audit.Findings(t); len(found) > 0 {
		t.Errorf("the audit found %q", found)
	}
}
