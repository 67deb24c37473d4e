# The rules for the page, which the Makefile includes for web, web-lint, web-test and web-bench.
WEB = $(BUILD)/web
SOURCES ?= build/sources
WEB_CFLAGS ?= -O2

# What every browser with SIMD has. Emscripten turns the intrinsics of SSE2 into that SIMD.
FEATURES = -msimd128 -msse2 -mnontrapping-fptoint -mbulk-memory -msign-ext

# Debian's Emscripten finds its Node.js modules only there.
export NODE_PATH = /usr/share/nodejs

web: $(BUILD)/embm.html
$(BUILD)/embm.html: src/web/assemble.mjs $(WEB)/embm.js $(wildcard src/web/*.js src/web/*/*) LICENSE
	node $< $(WEB) $(SOURCES) $(VERSION) >$@

ifeq ($(wildcard $(SOURCES)/.has-meshoptimizer),)
$(error the libraries' sources are missing; run tools/bootstrap packages web)
endif

# The page has three of the optional libraries, and compiles all its libraries from their sources.
# Of libjpeg, only the decoder is needed.
WEB_WITH = JSON JPEG MESHOPT
in = $(filter-out $(addprefix $(SOURCES)/$1/,$3),$(wildcard $(addprefix $(SOURCES)/$1/,$2)))
LIBRARIES := $(call in,zlib,*.c,gz%) \
	$(call in,libpng1.6,png*.c,pngtest.c) \
	$(call in,libjpeg-turbo,jd*.c jidct*.c jquant?.c jmem*.c jaricom.c jcomapi.c jerror.c \
		jutils.c jsimd_none.c,%565.c %ext.c %-tj.c) \
	$(call in,jansson,src/*.c) \
	$(call in,meshoptimizer,src/*codec.cpp src/vertexfilter.cpp)
INCLUDES = $(addprefix -isystem ,$(WEB)/include \
	$(addprefix $(SOURCES)/,zlib libpng1.6 libjpeg-turbo jansson/src meshoptimizer/src))

# The headers that the libraries' own builds would write.
$(WEB)/include:
	rm -rf $@.new && mkdir -p $@.new
	ln -s $(shell pkg-config --variable=includedir cglm)/cglm $@.new
	cp $(SOURCES)/libpng1.6/scripts/pnglibconf.h.prebuilt $@.new/pnglibconf.h
	cp $(SOURCES)/jansson/android/jansson_config.h $@.new
	touch $@.new/jansson_private_config.h
	set -e; for name in jconfig.h jconfigint.h jversion.h; do \
		sed -E -e 's/#cmakedefine (D_ARITH|MEM_SRC)/#define \1/; /#cmakedefine/d; s/@INLINE@/inline/' \
			-e 's/@JPEG_LIB_VERSION@/62/; s/@BITS_IN_JSAMPLE@/8/; s/@SIZE_T@/4/; s/@[A-Z_]*@//' \
			$(SOURCES)/libjpeg-turbo/$$name.in >$@.new/$$name; \
	done
	mv $@.new $@

$(WEB)/libraries/%.o: $(SOURCES)/% | $(WEB)/include
	@mkdir -p $(@D)
	emcc -O2 $(filter-out -msse2,$(FEATURES)) -w $(INCLUDES) -DHAVE_STDINT_H -c $< -o $@

# Our own code, less the windows, the other systems and the libraries that the page lacks. The
# linker takes from the archive only what the front end calls.
NOT_IN_PAGE = src/web/% src/base/embedded.c src/base/console.c src/app/main.c src/app/window/% \
	src/app/play% src/app/info.c src/app/without_gl.c src/render/gl/context% src/render/gl/player% \
	src/system/windows% src/system/posix_child.c \
	$(filter-out %/motion.c %/refine.c,$(wildcard src/app/viewer/*.c)) \
	$(foreach o,$(filter-out $(WEB_WITH),$(ALL_OPTIONAL)),$($o_FILES))
SHARED := $(filter-out $(NOT_IN_PAGE),$(shell find src -name '*.c' | sort))
FRONT_END := $(wildcard src/web/*.c tools/embm-tex/*.c)
WEB_FLAGS = $(WARNINGS) $(FEATURES) -fopenmp-simd -fno-math-errno \
	-fno-trapping-math -Isrc $(INCLUDES) -DCGLM_ALL_UNALIGNED -DLANES=4 \
	-DEMBM_VERSION='"$(VERSION)"' $(addprefix -DHAVE_,$(WEB_WITH))

# Emscripten's stand-in for GLEW lacks one constant. embm-tex becomes a function.
WEB_FLAGS += -DGLEW_ERROR_NO_GLX_DISPLAY=4
$(WEB)/tools/embm-tex/%.o: WEB_FLAGS += -Dmain=tex_main -Wno-missing-prototypes
$(WEB)/%.o: %.c | $(WEB)/include
	@mkdir -p $(@D)
	emcc $(WEB_FLAGS) $(WEB_CFLAGS) -MMD -MP -c $< -o $@
-include $(patsubst %.c,$(WEB)/%.d,$(SHARED) $(FRONT_END))
$(WEB)/shared.a: $(SHARED:%.c=$(WEB)/%.o) $(LIBRARIES:$(SOURCES)/%=$(WEB)/libraries/%.o)
	rm -f $@ && emar qcs $@ $^

# The files that are compiled in. The raw ones go in compressed, under their own names.
EMBEDDED := $(wildcard shaders/*/* data/* examples/*)
$(WEB)/files/%.raw: %.raw src/web/pack-data
	@mkdir -p $(@D)
	src/web/pack-data $< $@
$(WEB)/files/%: %
	install -D -m 644 $< $@
$(WEB)/files.o: $(BUILD)/embed $(EMBEDDED:%=$(WEB)/files/%)
	cd $(WEB)/files && $(abspath $<) $(EMBEDDED) >../files.c
	emcc -Isrc -c $(WEB)/files.c -o $@

$(WEB)/embm.js: $(FRONT_END:%.c=$(WEB)/%.o) $(WEB)/files.o $(WEB)/shared.a src/web/library.js
	emcc $(WEB_CFLAGS) $(FEATURES) $(filter %.o %.a,$^) -o $@ --js-library src/web/library.js \
		-sMODULARIZE -sENVIRONMENT=worker -sWASM_BIGINT \
		-sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 \
		-sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=64MB -sTOTAL_STACK=8MB -sDYNAMIC_EXECUTION=0 \
		-sEXPORTED_RUNTIME_METHODS=FS,ccall --no-entry

# These three need the npm packages that docs/web.md names.
NPM = build/npm/node_modules/.bin
web-test: web all
	BUILD=$(BUILD) node tests/web/all.mjs
	BUILD=$(BUILD) BROWSER=firefox xvfb-run -a node tests/web/all.mjs
web-bench: web all
	BUILD=$(BUILD) node tests/web/bench.mjs
web-lint: | $(WEB)/include
	emcc $(WEB_FLAGS) -Werror -fsyntax-only $(wildcard src/web/*.c)
	clang-tidy --quiet $(wildcard src/web/*.c) -- $(filter-out $(FEATURES),$(WEB_FLAGS)) \
		-idirafter "$$(em-config CACHE)/sysroot/include" -fno-caret-diagnostics
	shellcheck src/web/pack-data
	$(NPM)/tsc -p src/web && $(NPM)/tsc -p tests/web
	$(NPM)/prettier --check --log-level warn --print-width 100 --single-quote --no-bracket-spacing \
		'{src,tests}/web/**/*.{js,mjs,ts}'

.PHONY: web web-lint web-test web-bench
