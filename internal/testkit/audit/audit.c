// A stand-in for libEGL.so.1. It passes every call on to the real one, which $AUDIT_EGL names, and appends a line to
// the file $AUDIT_LOG for each thing that llvmpipe forgives and a GPU's driver may not:
//
//   - a write from the program's memory to a buffer or a texture that a draw of this frame reads, which stalls;
//   - a draw whose program has a sampler with no texture;
//   - a program, a texture or a unit beyond the least limits of OpenGL 4.1.
//
// A frame ends at glFinish or glReadPixels. While $AUDIT_GARBAGE is set, new storage is filled with that byte, so a
// picture that depends on what was never written comes out differently. With $AUDIT_COMPILER set, it also logs what the
// driver says of each program that it compiles.
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *(*find)(const char *);
#define REAL(name) ({ static __typeof__(&name) f; f ? f : (f = find(#name)); })

static void report(const char *format, ...) {
	FILE *log = fopen(getenv("AUDIT_LOG"), "a");
	va_list arguments;
	va_start(arguments, format);
	vfprintf(log, format, arguments);
	va_end(arguments);
	fputc('\n', log);
	fclose(log);
}

static GLint integer(GLenum name) {
	GLint value = 0;
	REAL(glGetIntegerv)(name, &value);
	return value;
}

// Each entry is the number of the last frame in which a draw read that object.
enum { objects = 1 << 16 };
static unsigned frame = 1, buffers[objects], textures[objects];

static GLuint bound(GLenum target) {
	switch (target) {
	case GL_ARRAY_BUFFER: return integer(GL_ARRAY_BUFFER_BINDING);
	case GL_ELEMENT_ARRAY_BUFFER: return integer(GL_ELEMENT_ARRAY_BUFFER_BINDING);
	case GL_DRAW_INDIRECT_BUFFER: return integer(GL_DRAW_INDIRECT_BUFFER_BINDING);
	case GL_UNIFORM_BUFFER: return integer(GL_UNIFORM_BUFFER_BINDING);
	case GL_PIXEL_UNPACK_BUFFER: return integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
	case GL_COPY_READ_BUFFER: case GL_COPY_WRITE_BUFFER: return integer(target);
	case GL_TEXTURE_2D: case GL_SAMPLER_2D: case GL_UNSIGNED_INT_SAMPLER_2D: return integer(GL_TEXTURE_BINDING_2D);
	case GL_TEXTURE_RECTANGLE: case GL_SAMPLER_2D_RECT: case GL_UNSIGNED_INT_SAMPLER_2D_RECT:
		return integer(GL_TEXTURE_BINDING_RECTANGLE);
	case GL_TEXTURE_2D_ARRAY: case GL_SAMPLER_2D_ARRAY: return integer(GL_TEXTURE_BINDING_2D_ARRAY);
	case GL_TEXTURE_2D_MULTISAMPLE: case GL_SAMPLER_2D_MULTISAMPLE: return integer(GL_TEXTURE_BINDING_2D_MULTISAMPLE);
	}
	return -1; // it is no sampler
}

static GLint resource(GLuint program, GLenum kind, GLuint index, GLenum property) {
	GLint value = 0;
	REAL(glGetProgramResourceiv)(program, kind, index, 1, &property, 1, NULL, &value);
	return value;
}

static void noteDraw(void) {
	GLint program = integer(GL_CURRENT_PROGRAM), active = integer(GL_ACTIVE_TEXTURE), count = 0, stages[2] = {0, 0};
	REAL(glGetProgramiv)(program, GL_ACTIVE_UNIFORMS, &count);
	for (int i = 0; i < count; i++) {
		char name[256];
		GLint size, unit;
		GLenum type;
		REAL(glGetActiveUniform)(program, i, sizeof name, NULL, &size, &type, name);
		if (bound(type) == (GLuint) -1) continue;
		REAL(glGetUniformiv)(program, REAL(glGetUniformLocation)(program, name), &unit);
		REAL(glActiveTexture)(GL_TEXTURE0 + unit);
		if (!bound(type)) report("the sampler %s has no texture", name);
		if (unit >= 80) report("the sampler %s is past unit 80", name);
		textures[bound(type) % objects] = frame;
		stages[0] += resource(program, GL_UNIFORM, i, GL_REFERENCED_BY_VERTEX_SHADER);
		stages[1] += resource(program, GL_UNIFORM, i, GL_REFERENCED_BY_FRAGMENT_SHADER);
	}
	REAL(glActiveTexture)(active);
	if (stages[0] > 16 || stages[1] > 16) report("a program's stages have %d and %d samplers", stages[0], stages[1]);
	REAL(glGetProgramiv)(program, GL_ACTIVE_UNIFORM_BLOCKS, &count);
	for (int i = 0; i < count; i++) {
		GLint buffer = 0, size = resource(program, GL_UNIFORM_BLOCK, i, GL_BUFFER_DATA_SIZE);
		REAL(glGetIntegeri_v)(GL_UNIFORM_BUFFER_BINDING, resource(program, GL_UNIFORM_BLOCK, i, GL_BUFFER_BINDING), &buffer);
		if (!buffer || size > 16384) report("a uniform block of %d bytes has the buffer %d", size, buffer);
		buffers[buffer % objects] = frame;
	}
	for (int i = 0; i < 16; i++) {
		GLint enabled, buffer;
		REAL(glGetVertexAttribiv)(i, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &enabled);
		REAL(glGetVertexAttribiv)(i, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &buffer);
		if (enabled) buffers[buffer % objects] = frame;
	}
	buffers[bound(GL_ELEMENT_ARRAY_BUFFER) % objects] = frame;
}

static int garbage(void) { return getenv("AUDIT_GARBAGE") ? atoi(getenv("AUDIT_GARBAGE")) : -1; }

// scribble clears what is attached to a framebuffer of its own, whatever the state that the program has set.
static void scribble(GLenum target, GLuint name, GLenum format) {
	GLenum attachment = format == GL_DEPTH_COMPONENT32F || format == GL_DEPTH_COMPONENT24 ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
	GLint before = integer(GL_DRAW_FRAMEBUFFER_BINDING), scissor = integer(GL_SCISSOR_TEST), writes = integer(GL_DEPTH_WRITEMASK);
	float value = garbage() / 255.0f, color[4] = {value, 1 - value, value, value};
	GLuint own;
	REAL(glGenFramebuffers)(1, &own);
	REAL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, own);
	if (target == GL_RENDERBUFFER) REAL(glFramebufferRenderbuffer)(GL_DRAW_FRAMEBUFFER, attachment, target, name);
	else REAL(glFramebufferTexture2D)(GL_DRAW_FRAMEBUFFER, attachment, target, name, 0);
	REAL(glDisable)(GL_SCISSOR_TEST);
	REAL(glDepthMask)(GL_TRUE);
	REAL(glClearBufferfv)(attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH : GL_COLOR, 0, color);
	REAL(glDepthMask)(writes);
	if (scissor) REAL(glEnable)(GL_SCISSOR_TEST);
	REAL(glBindFramebuffer)(GL_DRAW_FRAMEBUFFER, before);
	REAL(glDeleteFramebuffers)(1, &own);
}

static void auditBufferData(GLenum target, GLsizeiptr size, const void *data, GLenum usage) {
	void *junk = data || garbage() < 0 ? NULL : memset(malloc(size + 1), garbage(), size);
	buffers[bound(target) % objects] = 0;
	REAL(glBufferData)(target, size, junk ? junk : data, usage);
	free(junk);
}

static void auditBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, const void *data) {
	if (buffers[bound(target) % objects] == frame) report("a buffer of the kind %#x is written while draws read it", target);
	REAL(glBufferSubData)(target, offset, size, data);
}

static void auditTexImage2D(GLenum target, GLint level, GLint internal, GLsizei width, GLsizei height, GLint border,
                            GLenum format, GLenum type, const void *data) {
	size_t size = (size_t) width * height * 16 + 1;
	int blank = !data && !bound(GL_PIXEL_UNPACK_BUFFER) && garbage() >= 0;
	void *junk = blank && format != GL_DEPTH_COMPONENT ? memset(malloc(size), garbage(), size) : NULL;
	if (width > 16384 || height > 16384) report("a texture is %dx%d", width, height);
	textures[bound(target) % objects] = 0;
	REAL(glTexImage2D)(target, level, internal, width, height, border, format, type, junk ? junk : data);
	if (blank && !junk) scribble(target, bound(target), internal);
	free(junk);
}

static void auditTexSubImage2D(GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height,
                               GLenum format, GLenum type, const void *data) {
	if (textures[bound(target) % objects] == frame && !bound(GL_PIXEL_UNPACK_BUFFER)) {
		report("a texture of the kind %#x is written while draws read it", target);
	}
	REAL(glTexSubImage2D)(target, level, x, y, width, height, format, type, data);
}

static void auditTexImage2DMultisample(GLenum target, GLsizei samples, GLenum internal, GLsizei width, GLsizei height,
                                       GLboolean fixed) {
	REAL(glTexImage2DMultisample)(target, samples, internal, width, height, fixed);
	if (garbage() >= 0) scribble(target, bound(target), internal);
}

static void auditRenderbufferStorageMultisample(GLenum target, GLsizei samples, GLenum internal, GLsizei width,
                                                GLsizei height) {
	REAL(glRenderbufferStorageMultisample)(target, samples, internal, width, height);
	if (garbage() >= 0) scribble(target, integer(GL_RENDERBUFFER_BINDING), internal);
}

static void auditDrawArrays(GLenum mode, GLint first, GLsizei count) {
	noteDraw();
	REAL(glDrawArrays)(mode, first, count);
}

static void auditDrawArraysInstanced(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
	noteDraw();
	REAL(glDrawArraysInstanced)(mode, first, count, instances);
}

static void auditDrawElementsInstanced(GLenum mode, GLsizei count, GLenum type, const void *at, GLsizei instances) {
	noteDraw();
	REAL(glDrawElementsInstanced)(mode, count, type, at, instances);
}

static void auditMultiDrawElementsIndirect(GLenum mode, GLenum type, const void *at, GLsizei count, GLsizei stride) {
	noteDraw();
	buffers[bound(GL_DRAW_INDIRECT_BUFFER) % objects] = frame;
	REAL(glMultiDrawElementsIndirect)(mode, type, at, count, stride);
}

static GLuint latest; // the program that was last linked or made current

static void hear(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const char *text, const void *_) {
	if (source == GL_DEBUG_SOURCE_SHADER_COMPILER) report("compiled %u %s", latest, text);
}

static void auditLinkProgram(GLuint program) {
	if (getenv("AUDIT_COMPILER")) {
		REAL(glEnable)(GL_DEBUG_OUTPUT);
		REAL(glEnable)(GL_DEBUG_OUTPUT_SYNCHRONOUS);
		REAL(glDebugMessageControl)(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
		REAL(glDebugMessageCallback)(hear, NULL);
	}
	REAL(glLinkProgram)(latest = program);
}

static void auditUseProgram(GLuint program) { REAL(glUseProgram)(latest = program); }

static void auditFinish(void) {
	frame++;
	REAL(glFinish)();
}

static void auditReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type, void *data) {
	frame++;
	REAL(glReadPixels)(x, y, width, height, format, type, data);
}

void *eglGetProcAddress(const char *name) {
	if (!find) {
		find = dlsym(dlopen(getenv("AUDIT_EGL"), RTLD_NOW), "eglGetProcAddress");
		fclose(fopen(getenv("AUDIT_LOG"), "a")); // which shows that the stand-in was loaded
	}
#define WRAP(function) if (!strcmp(name, "gl" #function)) return audit##function;
	WRAP(BufferData) WRAP(BufferSubData) WRAP(TexImage2D) WRAP(TexSubImage2D) WRAP(TexImage2DMultisample)
	WRAP(RenderbufferStorageMultisample) WRAP(DrawArrays) WRAP(DrawArraysInstanced) WRAP(DrawElementsInstanced)
	WRAP(MultiDrawElementsIndirect) WRAP(Finish) WRAP(ReadPixels) WRAP(LinkProgram) WRAP(UseProgram)
	return find(name);
}
