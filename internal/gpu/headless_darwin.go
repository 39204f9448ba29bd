//go:build cgo

package gpu

/*
#cgo CFLAGS: -DGL_SILENCE_DEPRECATION
#cgo LDFLAGS: -framework OpenGL
#include <OpenGL/OpenGL.h>

// An offline renderer is a GPU with no display, so this works over SSH too.
static CGLError createContext(CGLContextObj *context) {
	CGLPixelFormatAttribute wanted[] = {
		kCGLPFAOpenGLProfile, (CGLPixelFormatAttribute) kCGLOGLPVersion_GL4_Core, kCGLPFAAllowOfflineRenderers,
		(CGLPixelFormatAttribute) 0,
	};
	CGLPixelFormatObj format = NULL;
	GLint count = 0;
	CGLError error = CGLChoosePixelFormat(wanted, &format, &count);
	if (error != kCGLNoError) return error;
	if (!format) return kCGLBadPixelFormat;
	error = CGLCreateContext(format, NULL, context);
	CGLDestroyPixelFormat(format);
	return error;
}

static void *openContext(const char **problem) {
	CGLContextObj context = NULL;
	CGLError error = createContext(&context);
	if (error != kCGLNoError) *problem = CGLErrorString(error);
	return context;
}

static int useContext(void *context) {
	return CGLGetCurrentContext() == context || CGLSetCurrentContext(context) == kCGLNoError;
}

static void destroyContext(void *context) {
	CGLSetCurrentContext(NULL);
	CGLDestroyContext(context);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"
)

// A Headless is a CGL context with no window. Unlike a window, it may be on any thread.
type Headless struct{ context unsafe.Pointer }

func openHeadless(wanted string) (*Headless, error) {
	var problem *C.char
	h := &Headless{C.openContext(&problem)}
	if h.context == nil {
		return nil, fmt.Errorf("macOS gives no OpenGL 4.1 context: %s", C.GoString(problem))
	}
	if err := h.Use(); err != nil {
		h.destroy()
		return nil, err
	}
	return h.checkOnly(wanted)
}

// Use makes the context current again, if another has taken its place.
func (h *Headless) Use() error {
	if C.useContext(h.context) == 0 {
		return errors.New("the headless context cannot be made current")
	}
	return nil
}

func (h *Headless) destroy() { C.destroyContext(h.context) }
