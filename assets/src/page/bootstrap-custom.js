/* global CONFIG */
import { reportRejection } from "../register.js";
import { start } from "./builtin.js";
import { offerCustomTools } from "./custom.js";

start(CONFIG, (offers) => offerCustomTools(CONFIG.base, offers).catch((error) => reportRejection("the site's tools", error)));
