package gpu

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A device is a GPU or a software driver, as it is known before it has a context.
type device struct {
	software bool
	// These are from sysfs, if it has them: "0000:01:00.0", "10de:2484", and whether the firmware's screen is on it.
	slot, id string
	boot     bool
}

// readDevice fills in what sysfs says of a DRM device, such as /dev/dri/card1.
func readDevice(sysfs fs.FS, node string) (d device) {
	read := func(name string) string {
		text, _ := fs.ReadFile(sysfs, path.Join("class/drm", path.Base(node), "device", name)) // it may not be PCI
		return strings.ToLower(string(text))
	}
	for _, line := range strings.Fields(read("uevent")) {
		switch key, value, _ := strings.Cut(line, "="); key {
		case "pci_slot_name":
			d.slot = value
		case "pci_id":
			d.id = value
		}
	}
	d.boot = strings.HasPrefix(read("boot_vga"), "1")
	return d
}

// preference returns the numbers of the devices to try, the best first: hardware, with the one that DRI_PRIME asks for
// before the rest. Mesa's LIBGL_ALWAYS_SOFTWARE leaves only software.
func preference(devices []device, getenv func(string) string) (order []int) {
	var hardware, software []int
	for i, d := range devices {
		if d.software {
			software = append(software, i)
		} else {
			hardware = append(hardware, i)
		}
	}
	if slices.Contains([]string{"1", "true", "y", "yes"}, strings.ToLower(getenv("LIBGL_ALWAYS_SOFTWARE"))) {
		return software
	}
	prime := strings.TrimSuffix(strings.ToLower(getenv("DRI_PRIME")), "!")
	named := slices.IndexFunc(hardware, func(i int) bool {
		d := &devices[i]
		return d.slot != "" && (prime == d.id ||
			prime == "pci-"+strings.NewReplacer(":", "_", ".", "_").Replace(d.slot))
	})
	if n, err := strconv.Atoi(prime); err == nil && len(hardware) > 0 { // 0 is the usual one, and the others follow
		usual := max(slices.IndexFunc(hardware, func(i int) bool { return devices[i].boot }), 0)
		toFront(hardware, usual)
		named = min(n, len(hardware)-1)
	}
	toFront(hardware, max(named, 0))
	return append(hardware, software...)
}

func toFront(list []int, i int) {
	for ; i > 0; i-- {
		list[i], list[i-1] = list[i-1], list[i]
	}
}

// isNamed reports whether a device is the one that a user asked for, by its number or by a part of its name.
func isNamed(wanted string, number int, name string) bool {
	if n, err := strconv.Atoi(wanted); err == nil && n < 100 { // a greater one is a model's, as in 4090
		return n == number
	}
	return strings.Contains(strings.ToLower(name), strings.ToLower(wanted))
}

func noSuchDevice(wanted string, names []string) error {
	text := ""
	for i, name := range names {
		text += fmt.Sprintf("; %d is %s", i, name)
	}
	return fmt.Errorf("there is no device %q that has OpenGL 4.1%s", wanted, text)
}
