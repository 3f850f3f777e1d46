// A platform's launch carries on by itself, unless it is in a frame: a new window takes a click.

import { byId } from "./dom.js";

if (window.top === window) {
  if (byId("open")) location.replace(byId("open").href);
  byId("relay")?.submit();
}
