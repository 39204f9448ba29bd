// GLFW links to libX11, and a program that names a missing library cannot start at all, even to do what needs no
// window. So each function that GLFW calls is defined here, as a jump through a pointer, and the linker then finds no
// need for the library. The pointers are filled in at the start, if it is there. A function that is not listed only
// brings the link back, and a test looks for that.
#include <dlfcn.h>

#if defined(__x86_64__)
#define JUMP(pointer) "jmp *" pointer "(%rip)"
#elif defined(__aarch64__)
#define JUMP(pointer) "adrp x16, " pointer "\nldr x16, [x16, :lo12:" pointer "]\nbr x16"
#endif

#ifdef JUMP
#define FUNCTIONS \
	X(XAllocClassHint) X(XAllocSizeHints) X(XAllocWMHints) X(XChangeProperty) X(XChangeWindowAttributes) \
	X(XCheckIfEvent) X(XCheckTypedWindowEvent) X(XCloseDisplay) X(XCloseIM) X(XConvertSelection) X(XCreateColormap) \
	X(XCreateFontCursor) X(XCreateIC) X(XCreateWindow) X(XDefineCursor) X(XDeleteContext) X(XDeleteProperty) \
	X(XDestroyIC) X(XDestroyWindow) X(XDisplayKeycodes) X(XEventsQueued) X(XFilterEvent) X(XFindContext) X(XFlush) \
	X(XFree) X(XFreeColormap) X(XFreeCursor) X(XFreeEventData) X(XGetErrorText) X(XGetEventData) X(XGetICValues) \
	X(XGetIMValues) X(XGetInputFocus) X(XGetKeyboardMapping) X(XGetScreenSaver) X(XGetSelectionOwner) \
	X(XGetVisualInfo) X(XGetWMNormalHints) X(XGetWindowAttributes) X(XGetWindowProperty) X(XGrabPointer) \
	X(XIconifyWindow) X(XInitThreads) X(XInternAtom) X(XLookupString) X(XMapRaised) X(XMapWindow) \
	X(XMoveResizeWindow) X(XMoveWindow) X(XNextEvent) X(XOpenDisplay) X(XOpenIM) X(XPeekEvent) X(XPending) \
	X(XQLength) X(XQueryExtension) X(XQueryPointer) X(XRaiseWindow) X(XResizeWindow) X(XResourceManagerString) \
	X(XSaveContext) X(XSelectInput) X(XSendEvent) X(XSetClassHint) X(XSetErrorHandler) X(XSetICFocus) \
	X(XSetInputFocus) X(XSetLocaleModifiers) X(XSetScreenSaver) X(XSetSelectionOwner) X(XSetWMHints) \
	X(XSetWMNormalHints) X(XSetWMProtocols) X(XSupportsLocale) X(XSync) X(XTranslateCoordinates) X(XUndefineCursor) \
	X(XUngrabPointer) X(XUnmapWindow) X(XUnsetICFocus) X(XVisualIDFromVisual) X(XWarpPointer) X(XkbFreeKeyboard) \
	X(XkbFreeNames) X(XkbGetMap) X(XkbGetNames) X(XkbGetState) X(XkbKeycodeToKeysym) X(XkbQueryExtension) \
	X(XkbSelectEventDetails) X(XkbSetDetectableAutoRepeat) X(XrmDestroyDatabase) X(XrmGetResource) \
	X(XrmGetStringDatabase) X(XrmInitialize) X(XrmUniqueQuark) X(Xutf8LookupString) X(Xutf8SetWMProperties)

#define X(name) \
	__attribute__((visibility("hidden"), used)) void *shadowpass_##name; \
	__asm__(".pushsection .text\n.p2align 2\n.weak " #name "\n.hidden " #name "\n.type " #name ", %function\n" \
		#name ":\n" JUMP("shadowpass_" #name) "\n.popsection");
FUNCTIONS
#undef X

__attribute__((constructor)) static void loadX11(void) {
	void *library = dlopen("libX11.so.6", RTLD_LAZY | RTLD_GLOBAL);
	if (!library) return;
#define X(name) shadowpass_##name = dlsym(library, #name);
	FUNCTIONS
}

int shadowpassHasX11(void) { return shadowpass_XOpenDisplay != 0; }
#else
int shadowpassHasX11(void) { return 1; }
#endif
