// Sliders, graphs and wide formulas. Without this script every page is whole, and shows each figure's default frame.

function slide(input) {
  const figure = input.closest("figure");
  const frames = [...figure.querySelectorAll(".cp-frame")];
  const values = [...figure.querySelectorAll("output > span")];
  const show = () => {
    for (const group of [frames, values]) {
      group.forEach((each, place) => each.classList.toggle("cp-shown", place === input.valueAsNumber));
    }
    input.setAttribute("aria-valuetext", values[input.valueAsNumber].innerText);
  };
  const fetchFrames = () => {
    const mode = document.body.dataset.mdColorScheme === "slate" ? "dark" : "light";
    for (const image of figure.querySelectorAll(`img.cp-${mode}`)) image.loading = "eager";
  };
  input.addEventListener("input", show);
  input.addEventListener("focus", fetchFrames);
  input.addEventListener("pointerenter", fetchFrames);
  input.hidden = false;
  show();
}

// Lights up all that a node rests on, and all that rests on it.
function trace(graph) {
  const edges = [...graph.querySelectorAll("[data-edge]")].map((path) => [path, path.dataset.edge.split(" ")]);
  const light = (event) => {
    const start = event.target.closest("[data-node]")?.dataset.node;
    const lit = new Set();
    for (const [from, to] of start ? [[0, 1], [1, 0]] : []) {
      const reached = new Set([start]);
      for (const node of reached) {
        lit.add(node);
        for (const [path, ends] of edges.filter(([, ends]) => ends[from] === node)) {
          lit.add(path);
          reached.add(ends[to]);
        }
      }
    }
    for (const [path] of edges) path.classList.toggle("cp-lit", lit.has(path));
    for (const node of graph.querySelectorAll("[data-node]")) node.classList.toggle("cp-lit", lit.has(node.dataset.node));
  };
  for (const name of ["pointerover", "pointerleave", "focusin"]) graph.addEventListener(name, light);
}

// A formula that is a little too wide is set smaller. What still has to scroll can be scrolled by keyboard.
function fit(part) {
  const SMALLEST = 0.76;
  const boxes = [...part.querySelectorAll(".cp-scroll, .md-typeset__scrollwrap")];
  const overflows = (box) => box.scrollWidth > box.clientWidth;
  for (const box of boxes) box.style.fontSize = "";
  const wide = boxes.filter((box) => box.matches(".cp-formula, .cp-display") && overflows(box));
  const scales = wide.map((box) => Math.max(SMALLEST, (box.clientWidth - 4) / box.scrollWidth));
  wide.forEach((box, place) => (box.style.fontSize = `${scales[place]}em`));
  for (const box of boxes.filter(overflows)) box.tabIndex = 0;
}

document.querySelector(".md-search")?.setAttribute("aria-label", "Search");  // Material leaves its dialog unnamed
document.querySelectorAll(".cp-slider input").forEach(slide);
document.querySelectorAll(".cp-graph").forEach(trace);
const fitAll = () => fit(document);
addEventListener("load", () => document.fonts.ready.then(fitAll));
document.fonts.addEventListener("loadingdone", fitAll);
addEventListener("resize", fitAll);
document.addEventListener("toggle", (event) => fit(event.target), true);
