// In one process, so that they share a browser.

import "./program.js";
import "./simulator.js";
import "./traces.js";
