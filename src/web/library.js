// The functions that the C code imports, for Emscripten's linker. web.h declares those named js_*.
// `Module.host` is a Host of types.d.ts.
mergeInto(LibraryManager.library, {
  js_report: function (type, parts, kind) {
    Module['host'].report(UTF8ToString(type), UTF8ToString(parts), kind);
  },
  js_image: function (name, texels, width, height) {
    const bytes = new Uint8ClampedArray(HEAPU8.buffer, texels, 4 * width * height);
    Module['host'].image(UTF8ToString(name), texels ? new ImageData(bytes.slice(), width) : null);
  },
  js_canvas_prepare__deps: ['$specialHTMLTargets'],
  js_canvas_prepare: function (width, height) {
    specialHTMLTargets['!canvas'] = Module['host'].canvas(width, height);
  },
});

// The GL renderers share their code, so the module names these functions of desktop GL. The ES
// renderer never calls them.
const desktopOnly = `Bitmap DebugMessageControl DrawPixels EnableClientState GetDebugMessageLog
  GetTexLevelParameteriv Lightfv LoadMatrixf Materialfv NormalPointer PixelZoom RasterPos2i
  TexCoordPointer`;
for (const name of desktopOnly.split(/\s+/))
  LibraryManager.library['gl' + name] = function () {
    abort('desktop GL was called');
  };
