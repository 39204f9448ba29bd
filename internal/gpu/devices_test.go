package gpu

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheChoiceOfADevice(t *testing.T) {
	sysfs := fstest.MapFS{
		"class/drm/card0/device/uevent":   {Data: []byte("PCI_ID=10DE:2484\nPCI_SLOT_NAME=0000:01:00.0\n")},
		"class/drm/card1/device/uevent":   {Data: []byte("PCI_ID=8086:9A49\nPCI_SLOT_NAME=0000:00:02.0\n")},
		"class/drm/card1/device/boot_vga": {Data: []byte("1\n")},
	}
	devices := []device{{software: true}, readDevice(sysfs, "/dev/dri/card0"), readDevice(sysfs, "/dev/dri/card1"), {}}
	for setting, want := range map[string][]int{
		"": {1, 2, 3, 0}, "LIBGL_ALWAYS_SOFTWARE=true": {0}, "LIBGL_ALWAYS_SOFTWARE=0": {1, 2, 3, 0},
		"DRI_PRIME=0": {2, 1, 3, 0}, "DRI_PRIME=1": {1, 2, 3, 0}, "DRI_PRIME=7": {3, 2, 1, 0},
		"DRI_PRIME=8086:9a49!": {2, 1, 3, 0}, "DRI_PRIME=pci-0000_00_02_0": {2, 1, 3, 0}, "DRI_PRIME=-1": {2, 1, 3, 0},
	} {
		key, value, _ := strings.Cut(setting, "=")
		getenv := func(name string) string { return map[string]string{key: value}[name] }
		if got := preference(devices, getenv); !slices.Equal(got, want) {
			t.Errorf("with %q the order is %v, not %v", setting, got, want)
		}
	}
	if !isNamed("4090", 0, "NVIDIA GeForce RTX 4090") || isNamed("1", 0, "RTX 1080") || !isNamed("rtx", 3, "RTX") {
		t.Error("a name was taken for a number, or the reverse")
	}
}
