// The site on a canvas: a row of hubs, and below it the buildings, with or without their racks.

/** @typedef {import('./floor-state.js').FloorState} FloorState */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

// They differ in lightness too.
const colours = {
  training: '#0072b2',
  out: '#f0b53c',
  spare: '#dde3e9',
  fault: '#d55e00',
  joined: '#009e73',
  ink: '#1b1f24',
  rule: '#8c959f',
};
const mostRacksDrawn = 2500;
const [gap, caption, top] = [12, 18, 64];

/** @param {import('./floor-state.js').Recording} recording */
export const showsRacks = ({buildings}) =>
  buildings.reduce((sum, {racks}) => sum + racks, 0) <= mostRacksDrawn;

/**
 * Each hub has a column of the width, in which its buildings stand in rows.
 * @param {import('./floor-state.js').Recording} recording
 * @param {number} width
 */
function layOut(recording, width) {
  const {buildings, hubs, links} = recording;
  const hasRacks = showsRacks(recording);
  const most = Math.max(...buildings.map(({racks}) => racks));
  const column = width / hubs.length;
  const members = hubs.map((_, hub) =>
    buildings.flatMap((_, index) => (links[index].hub === hub ? [index] : [])),
  );
  const fullest = Math.max(...members.map(({length}) => length));
  const across = Math.max(1, Math.min(fullest, Math.floor(column / (hasRacks ? 230 : 76))));
  const boxWidth = column / across - gap;
  const cell = Math.max(
    5,
    Math.min(
      26,
      Math.floor(Math.sqrt((boxWidth * 230) / most)),
      660 / Math.sqrt(most * buildings.length),
    ),
  );
  const perRow = Math.max(1, Math.floor((boxWidth - 8) / cell));
  const boxHeight = caption + (hasRacks ? Math.ceil(most / perRow) * cell + 4 : 22);
  /** @type {Box[]} */
  const boxes = [];
  members.forEach((own, hub) =>
    own.forEach((index, at) => {
      const x = hub * column + (at % across) * (boxWidth + gap) + gap - 2;
      boxes[index] = {
        x,
        y: top + Math.floor(at / across) * (boxHeight + gap),
        width: boxWidth,
        height: boxHeight,
      };
    }),
  );
  return {
    boxes,
    cell,
    perRow,
    column,
    height: top + Math.ceil(fullest / across) * (boxHeight + gap),
  };
}

class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {FloorState} floor
   * @param {ReturnType<typeof layOut>} layout
   * @param {number} glow The hours for which an event stays in sight.
   */
  constructor(context, floor, layout, glow) {
    this.context = context;
    this.floor = floor;
    this.layout = layout;
    this.isRecent = (/** @type {number} */ hours) => floor.hours - hours < glow;
    this.roles = floor.roles();
  }

  /**
   * @param {string} colour
   * @param {Box} box
   */
  fill(colour, {x, y, width, height}) {
    this.context.fillStyle = colour;
    this.context.fillRect(x, y, width, height);
  }

  /**
   * @param {string} colour
   * @param {number[][]} points
   */
  line(colour, points, width = 1, isDashed = false) {
    const {context} = this;
    Object.assign(context, {strokeStyle: colour, lineWidth: width});
    context.setLineDash(isDashed ? [4, 3] : []);
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
    context.stroke();
  }

  /**
   * @param {string} colour
   * @param {Box} box
   */
  frame(colour, {x, y, width, height}, thickness = 1, isDashed = false) {
    this.line(
      colour,
      [
        [x, y],
        [x + width, y],
        [x + width, y + height],
        [x, y + height],
        [x, y],
      ],
      thickness,
      isDashed,
    );
  }

  /**
   * @param {string} words
   * @param {Box} box
   */
  write(words, {x, y, width}) {
    this.context.fillStyle = colours.ink;
    this.context.fillText(words, x + 4, y + 13, width - 8);
  }

  links() {
    const {recording, troubles} = this.floor;
    const middleOf = (/** @type {number} */ hub) => (hub + 0.5) * this.layout.column;
    recording.links.forEach(({fromHub, hub}, index) => {
      const box = this.layout.boxes[index];
      const lift = 22 - ((5 * Math.abs(hub - fromHub)) % 20);
      const [from, to] = [
        middleOf(fromHub) + 8 * (hub - fromHub),
        middleOf(hub) - 8 * (hub - fromHub),
      ];
      const points = box
        ? [
            [middleOf(hub), 44],
            [box.x - 5, top - 6],
            [box.x - 5, box.y + 9],
            [box.x, box.y + 9],
          ]
        : [
            [from, 26],
            [from, lift],
            [to, lift],
            [to, 26],
          ];
      const isStruck = this.isRecent(troubles.link.struck[index]);
      this.line(
        isStruck ? colours.fault : colours.rule,
        points,
        isStruck ? 3 : 1,
        troubles.link.open[index] > 0,
      );
    });
    recording.hubs.forEach((name, hub) => {
      const words = name === 'hub' ? 'BAG hub' : `hub ${name}`;
      const width = Math.min(
        this.layout.column - gap,
        Math.max(64, this.context.measureText(words).width + 8),
      );
      const box = {x: middleOf(hub) - width / 2, y: 26, width, height: caption};
      this.fill(colours.spare, box);
      this.write(words, box);
    });
  }

  /**
   * @param {number} rack
   * @param {Box} box
   */
  rack(rack, box) {
    const {open, struck} = this.floor.troubles.rack;
    const isStruck = this.isRecent(struck[rack]);
    const {x, y, width} = box;
    this.fill(isStruck ? colours.fault : colours[this.roles[rack]], box);
    if (isStruck) {
      this.line(
        colours.ink,
        [
          [x, y],
          [x + width, y + width],
        ],
        2,
      );
      this.line(
        colours.ink,
        [
          [x + width, y],
          [x, y + width],
        ],
        2,
      );
    } else if (open[rack] > 0) {
      const dot = {x: x + width / 3, y: y + width / 3, width: width / 3, height: width / 3};
      this.fill(this.roles[rack] === 'training' ? '#fff' : colours.ink, dot);
    }
    if (this.isRecent(this.floor.joined[rack])) this.frame(colours.joined, box, 4);
  }

  /** @param {number} index */
  building(index) {
    const {recording, troubles, isOpen} = this.floor;
    const {name, firstRack, racks} = recording.buildings[index];
    const {boxes, cell, perRow} = this.layout;
    const box = boxes[index];
    const inner = {
      x: box.x + 4,
      y: box.y + caption,
      width: box.width - 8,
      height: box.height - caption - 4,
    };
    const lastOf = (/** @type {Float64Array} */ times) =>
      Math.max(...times.subarray(firstRack, firstRack + racks));
    let struck = troubles.building.struck[index];
    this.context.globalAlpha = isOpen[index] ? 1 : 0.25;
    if (showsRacks(recording)) {
      for (let at = 0; at < racks; ++at) {
        const [x, y] = [inner.x + (at % perRow) * cell, inner.y + Math.floor(at / perRow) * cell];
        this.rack(firstRack + at, {x, y, width: cell - 2, height: cell - 2});
      }
    } else {
      const own = this.roles.slice(firstRack, firstRack + racks);
      let x = inner.x;
      for (const role of /** @type {const} */ (['training', 'out', 'spare'])) {
        const width = (inner.width * own.filter((each) => each === role).length) / racks;
        this.fill(colours[role], {...inner, x, width});
        x += width;
      }
      if (this.isRecent(lastOf(this.floor.joined))) this.frame(colours.joined, inner, 3);
      struck = Math.max(struck, lastOf(troubles.rack.struck));
    }
    this.context.globalAlpha = 1;
    const isStruck = this.isRecent(struck);
    this.frame(isStruck ? colours.fault : colours.rule, box, isStruck ? 3 : 1, !isOpen[index]);
    this.write(name, box);
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {FloorState} floor
 * @param {number} glow The hours for which an event stays in sight.
 */
export function drawFloor(canvas, floor, glow) {
  const layout = layOut(floor.recording, canvas.clientWidth);
  const [width, height] = [canvas.clientWidth, layout.height].map((length) =>
    Math.round(length * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  context.font = '12px system-ui, sans-serif';
  const painter = new Painter(context, floor, layout, glow);
  painter.links();
  floor.recording.buildings.forEach((_, index) => painter.building(index));
}
