// In one process, so that they share a browser.

import "./simulator.js";
import "./traces.js";
