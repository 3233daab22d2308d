const [board, sizes, status, complete, clear] = ["board", "size", "status", "complete", "clear"].map((id) =>
  document.getElementById(id),
);
let size, squares, queens, answer, worker, isBusy;

// A question that is out of date is ended with its worker, since a running search reads no message.
function ask(completes = false) {
  if (isBusy || !worker) {
    worker?.terminate();
    const own = (worker = new Worker("worker.js", { type: "module" }));
    own.onmessage = ({ data }) => own === worker && hear(data);
    own.onerror = () => hear({ error: "the engine could not be loaded", isLast: true });
  }
  answer = completes ? { ...answer, error: undefined } : {};
  isBusy = true;
  worker.postMessage({ size, queens: [...queens], completes });
  draw();
}

function hear(news) {
  Object.assign(answer, news);
  isBusy = !news.isLast;
  draw();
}

function summary({ error, count }) {
  if (error) return `No answer: ${error}.`;
  if (count === undefined) return "Counting…";
  if (count === null) return "Too many completions to count in time. Place another queen.";
  if (count === "0") return "No completion. Take a queen back.";
  if (queens.size === size) return "Solved!";
  return `${BigInt(count).toLocaleString("en")} completion${count === "1" ? "" : "s"}.`;
}

function draw() {
  const [possible, completion] = [new Set(answer.possible), new Set(answer.completion)];
  squares.forEach((square, number) => {
    const openness = answer.possible ? (possible.has(number) ? "possible" : "impossible") : "empty";
    square.className = queens.has(number) ? "queen" : completion.has(number) ? "suggested" : openness;
    square.ariaLabel = `Row ${Math.floor(number / size) + 1}, column ${(number % size) + 1}: ${square.className}`;
    square.ariaPressed = queens.has(number);
  });
  status.textContent = summary(answer);
  board.ariaBusy = isBusy;
}

function reset() {
  size = Number(sizes.value);
  queens = new Set();
  squares = Array.from({ length: size * size }, (_, number) => {
    const square = document.createElement("button");
    square.tabIndex = number ? -1 : 0;
    square.dataset.shade = (Math.floor(number / size) + (number % size)) % 2;
    square.onfocus = () => squares.forEach((other) => (other.tabIndex = other === square ? 0 : -1));
    square.onclick = () => {
      if (!queens.delete(number)) queens.add(number);
      ask();
    };
    return square;
  });
  board.style.setProperty("--size", size);
  board.replaceChildren(...squares);
  ask();
}

board.onkeydown = (event) => {
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (!step) return;
  event.preventDefault();
  const number = squares.indexOf(event.target);
  const [row, column] = [Math.floor(number / size), number % size].map((at, axis) =>
    Math.min(Math.max(at + step[axis], 0), size - 1),
  );
  squares[row * size + column].focus();
};
complete.onclick = () => ask(true);
sizes.onchange = clear.onclick = reset;
reset();
