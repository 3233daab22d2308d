// One timeline for both searches, and its controls.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

const panes = ["backtracking", "propagation"].map((id, place) => {
  const { isCutShort, steps } = data.searches[place];
  return {
    part: (selector) => byId(id).querySelector(selector),
    prunes: id === "propagation",
    isCutShort,
    steps: steps.map(([parent, row, column, outcome, possible]) => ({ parent, row, column, outcome, possible })),
  };
});
const lastStep = Math.max(...panes.map((pane) => pane.steps.length - 1));
// The smaller tree is drawn narrower, but stays wide enough to read.
const places = Math.max(...panes.map((pane) => Tree.leaves(pane.steps).length));

let current = 0;
let timer = null;

function ending({ isCutShort, steps }) {
  if (isCutShort) return " The record is cut short here.";
  if (!steps.some((step) => step.outcome === SOLUTION)) return " There is no solution.";
  return data.findsAll ? " Every solution is found." : "";
}

function showPane(pane) {
  const { steps, part, prunes } = pane;
  const index = Math.min(current, steps.length - 1);
  const board = inspect(steps, index, prunes);
  const before = index > 0 && inspect(steps, steps[index].parent, prunes);
  const text = story(board, before) + (index === steps.length - 1 ? ending(pane) : "");
  const seen = (outcome) => steps.slice(0, index + 1).filter((step) => step.outcome === outcome).length;
  drawBoard(part(".board"), board);
  part(".board").setAttribute("aria-label", text);
  Object.assign(part(".story"), { textContent: text, className: ["story", "story dead", "story solved"][steps[index].outcome] });
  part(".story").setAttribute("aria-live", timer ? "off" : "polite");
  part(".tally").textContent = [counted(index, "step"), counted(seen(DEAD_END), "dead end"), counted(seen(SOLUTION), "solution")].join(" · ");
  pane.tree.draw(index);
}

function show(step = current) {
  current = Math.max(0, Math.min(step, lastStep));
  byId("slider").value = current;
  byId("position").textContent = `Step ${current.toLocaleString("en")} of ${lastStep.toLocaleString("en")}`;
  panes.forEach(showPane);
}

function pause() {
  timer = clearInterval(timer);
  byId("play").textContent = "Play";
}

function play() {
  const FRAMES_A_SECOND = 20;
  const speed = Number(byId("speed").value);
  const stride = Math.ceil(speed / FRAMES_A_SECOND);
  pause();
  if (current === lastStep) show(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => {
    show(current + stride);
    if (current === lastStep) pause();
  }, (1000 * stride) / speed);
}

function go(step) {
  pause();
  show(step);
}

const toggle = () => (timer ? pause() : play());

byId("first").onclick = () => go(0);
byId("back").onclick = () => go(current - 1);
byId("play").onclick = toggle;
byId("forward").onclick = () => go(current + 1);
byId("last").onclick = () => go(lastStep);
byId("slider").oninput = (event) => go(Number(event.target.value));
byId("speed").onchange = () => timer && play();

addEventListener("keydown", (event) => {
  const stride = event.shiftKey ? 10 : 1;
  const action = {
    " ": toggle,
    ArrowLeft: () => go(current - stride),
    ArrowRight: () => go(current + stride),
    Home: () => go(0),
    End: () => go(lastStep),
  }[event.key];
  const isForControl = event.target.matches("select") || (event.key === " " && event.target.matches("button"));
  if (action && !isForControl && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    action();
  }
});
addEventListener("resize", () => show());
matchMedia("(prefers-color-scheme: dark)").onchange = () => show();

for (const pane of panes) {
  pane.tree = new Tree(pane.part("canvas"), pane.steps, Math.min(places, 3 * Tree.leaves(pane.steps).length));
  pane.part("canvas").onclick = (event) => go(pane.tree.nearest(event.offsetX, event.offsetY));
  pane.part(".total").textContent = (pane.isCutShort ? "over " : "") + counted(pane.steps.length - 1, "step");
}
byId("slider").max = lastStep;
// An address that ends in #40 opens at that step.
show(Number.parseInt(location.hash.slice(1)) || 0);
