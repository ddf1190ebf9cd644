// The selection, which all parts of the page show and the address records.

import { describeCounts, gutterFor, metrics } from "./counts.js";
import { arrange } from "./layout.js";
import {
  add,
  copyText,
  facts,
  kernelsAt,
  keyOf,
  map,
  nameOf,
  profiled,
  remarks,
  shortened,
} from "./model.js";
import { linkTo, Overview } from "./overview.js";
import { Pane } from "./pane.js";
import { stages } from "./syntax.js";

const help =
  "Click a line or a kernel to select it. In a pane, the arrow keys move the selection, and n and p " +
  "visit its other lines. 1 to 5 show and hide the panes, / filters the kernels, and Escape clears.";

const panes = Object.keys(stages).map((stage) => new Pane(stage, selectLine, point));
const overview = new Overview(selectKernel);
const paneBoxes = arrange(panes);
let currentKernel;

function point(key) {
  for (const pane of panes) pane.mark("pointed", pane.byKey.get(key));
}

function describe(key, kernel) {
  const footer = document.querySelector("footer");
  footer.textContent = key ? "" : help;
  if (!key) return;
  const line = facts.get(key);
  const heading = add(footer, "p");
  add(heading, "b", shortened(key));
  if (line)
    heading.append(
      `  PTX lines: ${line.ptx.length}, global loads: ${line.global_loads}, ` +
        `global stores: ${line.global_stores}`,
    );
  if (line?.counts) add(footer, "p", `Simulated: ${describeCounts(line.counts)}`);
  if (kernel && keyOf(kernel) === key) add(footer, "p", `${nameOf(kernel)} runs as ${kernel.mapping}`);
  // Each instantiation of a template repeats its remarks.
  for (const [text, [{ kind }]] of Map.groupBy(remarks.get(key) ?? [], (remark) => remark.text))
    add(footer, "p", text, kind);
}

function show(key, kernel, address, from) {
  currentKernel = kernel;
  describe(key, kernel);
  overview.select(kernel);
  for (const pane of panes) pane.select(key, kernel, pane === from);
  history.replaceState(null, "", address);
}

function selectLine(key, from, preferred = from?.kernel() ?? currentKernel) {
  const holders = kernelsAt(key);
  const kernel = holders.length && !holders.includes(preferred) ? holders[0] : preferred;
  const address = new URLSearchParams({ line: key });
  if (kernel && kernel !== holders[0]) address.set("kernel", kernel.name);
  show(key, kernel, `#${address}`, from);
}

function selectKernel(kernel) {
  show(keyOf(kernel), kernel, linkTo(kernel));
}

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const kernel = map.kernels.find((each) => each.name === asked.get("kernel"));
  const line = asked.get("line");
  if (panes.some((pane) => pane.byKey.has(line))) return selectLine(line, undefined, kernel);
  if (kernel) return selectKernel(kernel);
  const unknown = asked.get("kernel") ?? line;
  show(undefined, undefined, "#");
  if (unknown) add(document.querySelector("footer"), "p", `This page has no ${unknown}.`, "perf");
}

function press(event) {
  const filter = document.getElementById("filter");
  if (event.target === filter || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") show(undefined, undefined, "#");
  if (event.key === "/") {
    event.preventDefault();
    document.getElementById("overview").open = true;
    filter.focus();
  }
  paneBoxes[Number(event.key) - 1]?.click();
}

function copy(event) {
  if (getSelection().isCollapsed) return;
  const range = getSelection().getRangeAt(0);
  const pane = panes.find((each) => each.all.contains(range.commonAncestorContainer));
  if (!pane) return;
  event.preventDefault();
  event.clipboardData.setData("text/plain", pane.textIn(range));
}

function switchTheme() {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
}

document.title = map.source;
document.querySelector("h1").textContent = map.source;
document.getElementById("theme").onclick = switchTheme;
document.getElementById("link").onclick = (event) => copyText(location.href, event.target);
document.onkeydown = press;
document.oncopy = copy;
window.onhashchange = followAddress;

if (!map.kernels.length) {
  document.getElementById("overview").hidden = true;
  Object.assign(document.getElementById("empty"), {
    hidden: false,
    textContent: `${map.source} has no kernels: no parallel, kernels or serial region of it runs on a GPU.`,
  });
}
if (profiled) {
  const choice = document.getElementById("metric");
  for (const name of Object.keys(metrics)) add(choice, "option", name);
  choice.hidden = false;
  choice.onchange = () => panes[0].showCounts(gutterFor(choice.value));
  choice.onchange();
}
followAddress();
