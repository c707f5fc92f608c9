// A figure along one control, or along two.
import {Channel} from './api.js';
import {valueOf} from './controls.js';
import {byId, find, setOptions, showChart} from './dom.js';
import {state, update, watch, without} from './state.js';

const channel = new Channel('curve');
const choice = find('#curve-figure', HTMLSelectElement);
const frame = find('#curve-view .chart', HTMLElement);
/** @type {import('./charts.js').Spec | null} */
let chart = null;
let shownKeys = '';

function draw() {
  frame.hidden = chart === null;
  if (chart === null) return;
  const x = chart.x.labels.indexOf(valueOf(state.curve[0]));
  const y =
    chart.kind === 'heat'
      ? chart.y.labels.indexOf(valueOf(state.curve[1]))
      : chart.series[0].values[x];
  showChart({
    ...chart,
    mark: x < 0 || (chart.kind === 'heat' && y === -1) ? undefined : {x, y, text: 'now'},
  });
}

/** @param {import('./api.js').Tile[]} tiles */
export function showFiguresOfCurve(tiles) {
  const known = tiles.filter(({figure, mean}) => mean !== null || figure === state.figure);
  setOptions(
    choice,
    known.map(({figure, label}) => [figure, label]),
    state.figure || tiles[0].figure,
  );
  draw();
}

/** @param {string} words */
function note(words, isBusy = false) {
  byId('curve-note').textContent = words;
  frame.ariaBusy = `${isBusy}`;
}

export function startCurves() {
  choice.onchange = () => update({figure: choice.value});
  // A move along the curve leaves it as it is.
  const question = (/** @type {import('./state.js').State} */ {design, curve, figure, view}) =>
    view === 'curve' && curve.length > 0
      ? {
          design: {...design, changes: curve.reduce(without, design.changes)},
          keys: curve,
          figure,
        }
      : null;
  watch(question, (asked) => {
    const isJustOpened = `${asked?.keys}` !== shownKeys;
    shownKeys = `${asked?.keys}`;
    channel.cancel();
    chart = null;
    draw();
    if (!asked)
      return note(
        'Press "curve" at a control to see its effect, and at a second one for a heat map.',
      );
    note('Simulating…', true);
    channel.ask(
      asked,
      ({chart: next, replications, isSettled}) => {
        if (chart === null && isJustOpened)
          requestAnimationFrame(() => {
            draw();
            frame.scrollIntoView({block: 'nearest'});
          });
        chart = next;
        const legend =
          next.kind === 'heat'
            ? 'Darker is higher, by rank.'
            : `${next.joins === 'none' ? 'A whisker' : 'The band'} is a 95% interval.`;
        note(
          isSettled ? `Each point has ${replications} replications. ${legend}` : 'Simulating…',
          !isSettled,
        );
        requestAnimationFrame(draw);
      },
      (error) => note(error.message),
    );
  });
}
