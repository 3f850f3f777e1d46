import { byId } from "../dom.js";
import { showStates } from "./figures.js";
import { History } from "./history.js";
import { Timeline } from "./timeline.js";

const record = JSON.parse(byId("record").textContent);
const history = new History();

history.add(record, record.length);
if (byId("states")) showStates(record.figures);
new Timeline(byId("timeline"), history, record.threshold).draw();
