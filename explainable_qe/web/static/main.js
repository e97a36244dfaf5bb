// The entry point. Gradio draws the frame and the tabs, and each tab holds one of these elements.

import { InspectTab } from "./inspect/inspect.js";
import { CompareTab } from "./jobs/compare.js";
import { Loading } from "./loading.js";
import { ReviewTab } from "./review/review.js";

customElements.define("qe-loading", Loading);
customElements.define("qe-inspect", InspectTab);
customElements.define("qe-review", ReviewTab);
customElements.define("qe-compare", CompareTab);
