// The figures, which follow each move.
import {Channel, Refusal} from './api.js';
import {showControls, showErrorAtControl, showOffers} from './controls.js';
import {showFiguresOfCurve} from './curve.js';
import {byId, find, make, showChart, warningsOf} from './dom.js';
import {state, watch} from './state.js';

const answers = new Channel('answer');
const offers = new Channel('offers');

/** @param {import('./api.js').Tile} tile */
function tileOf({figure, label, help, value, remark, mean, change}) {
  const tile = make(
    'div',
    {title: help},
    make('dt', {}, label),
    make('dd', {className: 'value'}, value),
    make('dd', {}, remark),
  );
  Object.assign(tile.dataset, {figure, mean});
  if (!change) return tile;
  tile.dataset.change = `${change.mean}`;
  const words = `${change.by} from ${change.from}${change.verdict && `: ${change.verdict}`}`;
  tile.append(make('dd', {className: change.verdict}, words), make('dd', {}, change.remark));
  return tile;
}

/**
 * @param {'working' | 'settled' | 'stale'} stage
 * @param {string} words
 */
function showStatus(stage, words) {
  document.body.className = stage;
  byId('status').textContent = words;
  byId('answer').ariaBusy = `${stage === 'working'}`;
}

/** @param {import('./api.js').Figures} figures */
function showFigures({answer, subject, done, wanted, isSettled, tiles, outlook, warnings, charts}) {
  byId('answer').textContent = document.title = answer;
  const work =
    done < wanted ? `${done} of ${wanted} replications so far…` : 'Drawing the uncertain inputs…';
  showStatus(
    isSettled ? 'settled' : 'working',
    isSettled ? `${subject}. Ranges are 95% intervals.` : work,
  );
  byId('tiles').replaceChildren(...tiles.map(tileOf));
  byId('outlook').textContent = outlook;
  byId('warnings').replaceChildren(...warningsOf(warnings));
  showFiguresOfCurve(tiles);
  requestAnimationFrame(() => charts.forEach(showChart));
}

/** @param {Error} error */
function showTrouble(error) {
  const isRefusal = error instanceof Refusal;
  const hasFigures = byId('tiles').children.length > 0;
  showStatus('stale', hasFigures ? 'Stale: these figures are from before the last change.' : '');
  if (!hasFigures) byId('answer').textContent = 'No answer yet';
  byId('trouble').hidden = isRefusal && showErrorAtControl(error.message);
  find('#trouble span', HTMLElement).textContent = error.message;
  byId('retry').hidden = isRefusal;
}

function ask() {
  const {design, baseline, added} = state;
  let hasOffers = false;
  // They wait for the first figures, which they would slow.
  const askForOffers = () => {
    if (hasOffers) return;
    hasOffers = true;
    offers.ask({design, added}, showOffers, () => {});
  };
  offers.cancel();
  showStatus('working', 'Simulating…');
  answers.ask(
    {design, baseline, added},
    ({controls, figures}) => {
      if (controls) showControls(controls);
      if (!figures) return;
      byId('trouble').hidden = true;
      showErrorAtControl('');
      showFigures(figures);
      askForOffers();
    },
    (error) => {
      showErrorAtControl('');
      showTrouble(error);
      if (error instanceof Refusal) askForOffers();
    },
  );
}

export function startAnswers() {
  watch(({design, baseline, added}) => [design, baseline, added], ask);
  byId('retry').onclick = ask;
}
