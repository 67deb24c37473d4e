// The functions that the C code imports, for Emscripten's linker. web.h declares those named js_*.
// `Module.host` is a Host of types.d.ts.
mergeInto(LibraryManager.library, {
  js_image: function (name, texels, width, height) {
    const bytes = new Uint8ClampedArray(HEAPU8.buffer, texels, 4 * width * height);
    Module['host'].image(UTF8ToString(name), width ? new ImageData(bytes.slice(), width) : null);
  },

  js_present: function () {
    Module['host'].present(GLctx.canvas.transferToImageBitmap());
  },

  js_context_create__deps: ['$GL'],
  js_context_create: function () {
    const context = Module['host'].createContext();
    if (context) GL.makeContextCurrent(GL.registerContext(context, {majorVersion: 2}));
    return !!context;
  },

  js_context_resize: function (width, height) {
    const canvas = GLctx.canvas;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, {width: width, height: height});
  },

  js_context_destroy: function () {
    const context = GLctx;
    GL.deleteContext(GL.currentContext.handle);
    Module['host'].destroyContext(context);
  },

  // WebGL's finish() does not wait, and the pace of moving frames depends on their true time.
  // Reading a pixel does wait.
  glFinish: function () {
    GLctx.readPixels(0, 0, 1, 1, GLctx.RGBA, GLctx.UNSIGNED_BYTE, new Uint8Array(4));
  },
});

// The GL renderers share their code, so the module names these functions of desktop GL. The ES
// renderer never calls them.
for (const name of [
  'glBitmap',
  'glDebugMessageControl',
  'glDrawPixels',
  'glEnableClientState',
  'glGetDebugMessageLog',
  'glGetTexLevelParameteriv',
  'glLightfv',
  'glLoadMatrixf',
  'glMaterialfv',
  'glNormalPointer',
  'glPixelZoom',
  'glRasterPos2i',
  'glTexCoordPointer',
])
  LibraryManager.library[name] = function () {
    abort('desktop GL was called');
  };
