// go-gl finds OpenGL's functions through this one. Defining it here keeps libGL out of the program's list of libraries,
// so that it starts where that is missing.
#include <dlfcn.h>

__attribute__((visibility("hidden"), weak)) void *glXGetProcAddress(const unsigned char *name) {
	static void *(*find)(const unsigned char *);
	void *library = find ? 0 : dlopen("libGL.so.1", RTLD_LAZY | RTLD_GLOBAL);
	if (library) find = dlsym(library, "glXGetProcAddressARB");
	return find ? find(name) : 0;
}
