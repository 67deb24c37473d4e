# Which system this is, and which libraries it has. The Makefile includes this file.

# What differs between systems: flags, the libraries of GL, the files that are for other systems, and
# the optional libraries that the system cannot use.
MACHINE := $(shell $(CC) -dumpmachine)
LIBRARY_HEADERS = -isystem
DARWIN_OTHER_FILES = src/system/windows% %_wgl.c %_windows.c %_glx.c %_x11.c
ifneq ($(filter %mingw32 %windows-gnu,$(MACHINE)),)
EXE = .exe
# MSYS2 would take -isystemC:/msys64 for a list of paths, and convert it.
LIBRARY_HEADERS = -I
OTHER_SYSTEMS_FILES = src/system/posix% %_glx.c %_x11.c %_macos.c
UNAVAILABLE = EGL
SYSTEM_FLAGS = -Wa,-muse-unaligned-vector-move # see system_alloc() in src/system/windows.c
GL_LIBS = -lfreeglut -lglew32 -lopengl32 -lgdi32
else ifneq ($(findstring darwin,$(MACHINE)),)
BREW := $(shell brew --prefix)
OTHER_SYSTEMS_FILES = $(DARWIN_OTHER_FILES)
UNAVAILABLE = EGL
SYSTEM_FLAGS = -DGL_SILENCE_DEPRECATION -isystem $(BREW)/include
SYSTEM_LIBS = -Wl,-dead_strip_dylibs -L$(BREW)/lib
GL_LIBS = -lGLEW -framework GLUT -framework OpenGL
else
OTHER_SYSTEMS_FILES = src/system/windows% %_wgl.c %_windows.c %_macos.c
SYSTEM_FLAGS = $(if $(filter i%86,$(subst -, ,$(MACHINE))),-msse2 -mfpmath=sse)
SYSTEM_LIBS = -Wl,--as-needed
GL_LIBS = -lglut -lGLEW -lGL -lX11
endif

# Optional libraries. `make OPTIONAL=` builds with none of them. Each that is found defines
# HAVE_<name>; one that is not found takes its files out of the build.
ALL_OPTIONAL = EGL JSON ASSIMP MESHOPT ISAL JPEG TIFF EXR WEBP
OPTIONAL ?= $(ALL_OPTIONAL)

# GL stands for freeglut and GLEW. `make GL=` builds without them, and so without a window.
GL ?= GL
GL_HEADER = GL/glew.h
GL_FILES = src/render/gl/% src/app/window/% src/app/viewer/% src/app/play% src/app/renderers_gl.c
EGL_PACKAGE = egl
EGL_FILES = src/render/gl/context_egl%
JSON_PACKAGE = jansson
JSON_FILES = src/files/mesh/gltf%
ASSIMP_PACKAGE = 'assimp >= 5.2'
ASSIMP_FILES = src/files/mesh/assimp%
MESHOPT_LIBS = -lmeshoptimizer
MESHOPT_HEADER = meshoptimizer.h
MESHOPT_FILES = src/files/mesh/meshopt%
ISAL_PACKAGE = libisal
JPEG_PACKAGE = libjpeg
JPEG_FILES = src/files/image/jpeg%
TIFF_PACKAGE = 'libtiff-4 >= 4.5'
TIFF_FILES = src/files/image/tiff%
EXR_PACKAGE = 'OpenEXR >= 3.1'
EXR_FILES = src/files/image/exr%
WEBP_PACKAGE = libwebp libwebpmux libwebpdemux
WEBP_FILES = src/files/image/webp%

# A library without a pkg-config file is there if a program that includes its header links.
probe = $(if $($1_PACKAGE),$(PKG_CONFIG) --exists $($1_PACKAGE),\
	trial=$$(mktemp -d); trap 'rm -r "$$trial"' EXIT; echo 'int main(void) {}' | \
	$(CC) $(SYSTEM_FLAGS) $(CPPFLAGS) -include $($1_HEADER) -x c - -o "$$trial/a" \
		$(LDFLAGS) $(SYSTEM_LIBS) $($1_LIBS))
FOUND := $(foreach o,$(GL) $(filter-out $(UNAVAILABLE),$(filter $(OPTIONAL),$(ALL_OPTIONAL))),\
	$(shell $(call probe,$o) 2>/dev/null && echo $o))
LEFT_OUT_FILES := $(foreach o,$(filter-out $(FOUND),GL $(ALL_OPTIONAL)),$($o_FILES)) $(OTHER_SYSTEMS_FILES) \
	$(if $(filter GL,$(FOUND)),src/app/without_gl.c)
PACKAGES := cglm libpng zlib $(foreach o,$(FOUND),$($o_PACKAGE))

# Everything is built again when a library has come or gone.
$(BUILD)/found: FORCE
	@$(PKG_CONFIG) --print-errors --exists $(PACKAGES)
	@mkdir -p $(@D) && echo $(VERSION) $(FOUND) >$@.new && { cmp -s $@.new $@ || cp $@.new $@; }
	@$(if $(filter-out $(FOUND),$(GL)),echo 'No freeglut or no GLEW: embm gets no window and no GL.')
