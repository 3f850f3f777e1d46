import { byId } from "../dom.js";
import { showFigures } from "./figures.js";
import { Timeline } from "./timeline.js";

const record = JSON.parse(byId("record").textContent);

showFigures(record.figures);
new Timeline(byId("timeline"), record.threshold).add(record, record.length);
