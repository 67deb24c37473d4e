// All of the page's tests, in one browser. Each of these files also runs alone.
import './view.test.mjs';
import './state.test.mjs';
import './files.test.mjs';
import './shader.test.mjs';
import './port.test.mjs';
