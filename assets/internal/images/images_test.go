package images

import (
	"image"
	"os"
	"reflect"
	"strings"
	"testing"
)

func decodeOne(t *testing.T, data []byte, o Options) (picture *image.NRGBA, warnings string) {
	t.Helper()
	list, err := Decode(t.Context(), []Request{{
		Name:    "leaf",
		Read:    func() ([]byte, error) { return data, nil },
		Deliver: func(p *image.NRGBA) { picture = p },
	}}, o)
	if err != nil {
		t.Fatal(err)
	}
	return picture, strings.Join(list, "\n")
}

func readKTX2Fixture(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../ktx2/testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestKTX2IsDecodedAndBudgetedAsItsPNGIs(t *testing.T) {
	for _, budget := range []int64{1 << 20, 1 << 10} {
		got, gotWarnings := decodeOne(t, readKTX2Fixture(t, "etc1s_alpha.ktx2"), Options{Budget: budget})
		want, wantWarnings := decodeOne(t, readKTX2Fixture(t, "etc1s_alpha.png"), Options{Budget: budget})
		if got == nil || !reflect.DeepEqual(got, want) || gotWarnings != wantWarnings {
			t.Errorf("with %d bytes, the pictures or the warnings differ: %q, %q", budget, gotWarnings, wantWarnings)
		}
	}
}

func TestABrokenKTX2GetsAWarningThatNamesIt(t *testing.T) {
	const want = "leaf: it is broken (the KTX2 base level is cut short); a plain colour stands in"
	data := readKTX2Fixture(t, "uastc_zstd.ktx2")
	for _, checkOnly := range []bool{false, true} {
		picture, got := decodeOne(t, data[:len(data)-1], Options{Budget: 1 << 20, CheckOnly: checkOnly})
		if picture != nil || got != want {
			t.Errorf("the warning is %q", got)
		}
	}
}
