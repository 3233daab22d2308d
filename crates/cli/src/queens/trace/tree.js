// The search tree of one pane. Each leaf has a place of its own, and each row of the board a height.

class Tree {
  /** Trees with the same number of `places` are to the same scale. */
  constructor(canvas, steps, places) {
    Object.assign(this, { canvas, steps, places });
    this.spans = steps.map(() => [Infinity, -Infinity]);
    const leaves = Tree.leaves(steps);
    leaves.forEach((leaf, place) => (this.spans[leaf] = [place, place]));
    for (let index = steps.length - 1; index > 0; index--) {
      const [own, above] = [this.spans[index], this.spans[steps[index].parent]];
      above.splice(0, 2, Math.min(own[0], above[0]), Math.max(own[1], above[1]));
    }
    this.indent = (places - leaves.length) / 2;
  }

  static leaves(steps) {
    return range(steps.length).filter((index) => steps[index + 1]?.parent !== index);
  }

  point(index) {
    const margin = 7;
    const { clientWidth, clientHeight } = this.canvas;
    const [[first, last], { row, possible }] = [this.spans[index], this.steps[index]];
    return [
      margin + ((clientWidth - 2 * margin) * (this.indent + (first + last + 1) / 2)) / this.places,
      margin + ((clientHeight - 2 * margin) * (row + 1)) / Math.max(possible.length, 1),
    ];
  }

  nearest(x, y) {
    const distances = this.steps.map((_, index) => this.point(index)).map((point) => Math.hypot(point[0] - x, point[1] - y));
    return distances.reduce((best, distance, index) => (distance < distances[best] ? index : best), 0);
  }

  /** Draws the steps up to `current`, and the branch that leads to it. */
  draw(current) {
    const { canvas, steps } = this;
    const colour = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);
    [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineCap = "round";

    const visited = range(current + 1);
    const points = visited.map((index) => this.point(index));
    const edges = (indices, name, width) => {
      pen.beginPath();
      for (const index of indices.filter((index) => index > 0)) {
        pen.moveTo(...points[steps[index].parent]);
        pen.lineTo(...points[index]);
      }
      Object.assign(pen, { strokeStyle: colour(name), lineWidth: width }).stroke();
    };
    const dots = (indices, name, radius) => {
      pen.fillStyle = colour(name);
      for (const index of indices) {
        pen.beginPath();
        pen.arc(...points[index], radius, 0, 2 * Math.PI);
        pen.fill();
      }
    };
    const branch = [];
    for (let index = current; index >= 0; index = steps[index].parent) branch.push(index);
    const room = canvas.clientWidth / this.places;
    const ending = (outcome) => visited.filter((index) => steps[index].outcome === outcome);

    edges(visited, "branch", Math.min(1.25, 0.4 + room / 3));
    dots(ending(DEAD_END), "dead", Math.min(3, 0.9 + room / 5));
    edges(branch, "accent", 2);
    dots(ending(SOLUTION), "solved", 4);
    dots([current], ["accent", "dead", "solved"][steps[current].outcome], 5);
  }
}
