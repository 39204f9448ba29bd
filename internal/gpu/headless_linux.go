//go:build cgo

package gpu

/*
#cgo LDFLAGS: -Wl,--as-needed -ldl
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

// EGL is loaded at run time, so that the window works where it is missing.

enum { mostDevices = 64 };
typedef struct {
	void *(*find)(const char *);
	void *(*current)(void);
	void *display, *context, *devices[mostDevices];
	int32_t count;
} headless;

enum {
	eglNone = 0x3038, eglOpenGL = 0x30A2, eglDevice = 0x313F, eglSurfaceless = 0x31DD,
	eglMajor = 0x3098, eglMinor = 0x30FB, eglProfile = 0x30FD, eglCore = 1,
	eglSurfaceType = 0x3033, eglRenderable = 0x3040, eglOpenGLBit = 8,
	eglExtensions = 0x3055, eglDRMFile = 0x3233, glRenderer = 0x1F01,
};

#define CALL(result, name, parameters) ((result (*) parameters) h->find(name))

static void *findFunction(headless *h, const char *name) { return h->find(name); }

static void release(headless *h) {
	CALL(unsigned, "eglMakeCurrent", (void *, void *, void *, void *))(h->display, NULL, NULL, NULL);
	CALL(unsigned, "eglDestroyContext", (void *, void *))(h->display, h->context);
}

static int use(headless *h) {
	if (h->current() == h->context) return 1;
	return CALL(unsigned, "eglMakeCurrent", (void *, void *, void *, void *))(h->display, NULL, NULL, h->context);
}

static int tryPlatform(headless *h, unsigned platform, void *native) {
	const int32_t wanted[] = {eglSurfaceType, 0, eglRenderable, eglOpenGLBit, eglNone};
	const int32_t version[] = {eglMajor, 4, eglMinor, 1, eglProfile, eglCore, eglNone};
	void *config = NULL;
	int32_t configs = 0;
	h->display = CALL(void *, "eglGetPlatformDisplayEXT", (unsigned, void *, const int32_t *))(platform, native, NULL);
	if (!h->display) return 0;
	if (!CALL(unsigned, "eglInitialize", (void *, int32_t *, int32_t *))(h->display, NULL, NULL)) return 0;
	CALL(unsigned, "eglBindAPI", (unsigned))(eglOpenGL);
	CALL(unsigned, "eglChooseConfig", (void *, const int32_t *, void **, int32_t, int32_t *))
		(h->display, wanted, &config, 1, &configs);
	h->context = CALL(void *, "eglCreateContext", (void *, void *, void *, const int32_t *))
		(h->display, config, NULL, version);
	if (!h->context) return 0;
	if (use(h)) return 1;
	release(h);
	return 0;
}

// loadEGL returns what went wrong, or NULL.
static const char *loadEGL(headless *h) {
	void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_GLOBAL);
	if (!library || !(h->find = dlsym(library, "eglGetProcAddress"))) return "libEGL.so.1 is missing";
	if (!h->find("eglGetPlatformDisplayEXT")) return "EGL has no driver";
	h->current = CALL(void *, "eglGetCurrentContext", (void));
	if (h->find("eglQueryDevicesEXT") && h->find("eglQueryDeviceStringEXT")) {
		CALL(unsigned, "eglQueryDevicesEXT", (int32_t, void **, int32_t *))(mostDevices, h->devices, &h->count);
	}
	return NULL;
}

static const char *describeDevice(headless *h, int number, int32_t name) {
	return CALL(const char *, "eglQueryDeviceStringEXT", (void *, int32_t))(h->devices[number], name);
}

// tryDevice returns the name of its renderer, with a context current, or NULL.
// Past the last device is Mesa's own choice.
static const char *tryDevice(headless *h, int number) {
	int made = number < h->count ? tryPlatform(h, eglDevice, h->devices[number]) : tryPlatform(h, eglSurfaceless, NULL);
	return made ? CALL(const char *, "glGetString", (unsigned))(glRenderer) : NULL;
}
*/
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// A Headless is an EGL context with no window.
type Headless struct{ egl *C.headless }

func openHeadless(wanted string) (h *Headless, err error) {
	h = &Headless{new(C.headless)}
	if problem := C.loadEGL(h.egl); problem != nil {
		return nil, fmt.Errorf("%s. %s", C.GoString(problem), Advice)
	} else if wanted != "" {
		err = h.openNamed(wanted)
	} else {
		err = h.openBest()
	}
	if err != nil {
		return nil, err
	}
	if err := load(func() error { return gl.InitWithProcAddrFunc(h.find) }); err != nil {
		h.destroy()
		return nil, err
	}
	return h, nil
}

// try makes a context current on a device, and returns its renderer's name, or "".
func (h *Headless) try(number int) string { return C.GoString(C.tryDevice(h.egl, C.int(number))) }

func (h *Headless) openNamed(wanted string) error {
	var names []string
	for number := range int(h.egl.count) {
		name := h.try(number)
		if name != "" && isNamed(wanted, number, name) {
			return nil
		} else if name != "" {
			h.destroy()
		}
		names = append(names, cmp.Or(name, "not usable"))
	}
	return noSuchDevice(wanted, names)
}

func (h *Headless) openBest() error {
	devices := make([]device, h.egl.count)
	for i := range devices {
		extensions := C.GoString(C.describeDevice(h.egl, C.int(i), C.eglExtensions))
		if strings.Contains(extensions, "EGL_EXT_device_drm ") || strings.HasSuffix(extensions, "EGL_EXT_device_drm") {
			devices[i] = readDevice(os.DirFS("/sys"), C.GoString(C.describeDevice(h.egl, C.int(i), C.eglDRMFile)))
		}
		devices[i].software = strings.Contains(extensions, "EGL_MESA_device_software")
	}
	for _, number := range preference(devices, os.Getenv) {
		name := h.try(number)
		// Mesa draws on the CPU for a display adapter that it has no driver for, and a real GPU may come after that.
		if name != "" && (devices[number].software || !IsSoftware(name)) {
			return nil
		} else if name != "" {
			h.destroy()
		}
	}
	if h.try(len(devices)) == "" {
		return fmt.Errorf("no EGL device offers a context. %s", Advice)
	}
	return nil
}

func (h *Headless) find(name string) unsafe.Pointer {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.findFunction(h.egl, text)
}

// Use makes the context current again, if another has taken its place.
func (h *Headless) Use() error {
	if C.use(h.egl) == 0 {
		return errors.New("the headless context cannot be made current while the thread has a window's")
	}
	return nil
}

func (h *Headless) destroy() { C.release(h.egl) }
