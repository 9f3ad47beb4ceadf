/* global CONFIG */
import { start } from "./builtin.js";

start(CONFIG);
