// The engine runs here, so that a long count never freezes the page.
import init, { Board } from "./ferz_web.js";

const TIME_LIMIT_MS = 3000;
const ready = init();
let board, size;

onmessage = async ({ data }) => {
  try {
    await ready;
    if (size !== data.size) {
      board?.free();
      board = new Board((size = data.size), TIME_LIMIT_MS);
    }
    board.place(data.queens);
    if (data.completes) postMessage({ completion: [...board.complete()] });
    postMessage({ possible: [...board.possible()] });
    postMessage({ count: board.count() ?? null, isLast: true });
  } catch (error) {
    postMessage({ error: error.message, isLast: true });
  }
};
