// All that the user has chosen. It lives in the link, so that Back undoes and a copy shows the same.

/**
 * @typedef {object} Design
 * @property {string} from A built-in name, the name of `file`, or nothing for the server's start.
 * @property {string} file The text of a scenario that was opened in the page.
 * @property {string} model The text of a fault model from a log.
 * @property {[string, string][]} changes Keys with their values, in the order that they apply in.
 *
 * @typedef {object} State
 * @property {Design} design
 * @property {Design | null} baseline
 * @property {string[]} added Keys that have a further control.
 * @property {string[]} curve The keys of the curve, or of the heat map.
 * @property {string} figure That of the curve, or nothing for the leading one.
 * @property {string} view
 */

// Browsers ignore a page that writes its history too often, so one drag is one entry.
const millisecondsOfAGesture = 400;

/** @param {URLSearchParams} fields */
function designIn(fields, prefix = '') {
  const [from, file, model] = ['from', 'file', 'model'].map(
    (name) => fields.get(prefix + name) ?? '',
  );
  /** @type {Design['changes']} */
  const changes = [];
  for (const [name, value] of fields) {
    if (name.startsWith(`${prefix}set.`)) changes.push([name.slice(prefix.length + 4), value]);
  }
  return {from, file, model, changes};
}

/** @returns {State} */
function stateInLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  return {
    design: designIn(fields),
    baseline: fields.has('pinned') ? designIn(fields, 'baseline.') : null,
    added: fields.getAll('add'),
    curve: fields.getAll('curve').slice(-2),
    figure: fields.get('figure') ?? '',
    view: fields.get('view') ?? 'time',
  };
}

/** @param {Design} design */
const fieldsOf = ({changes, ...rest}, prefix = '') =>
  [...Object.entries(rest), ...changes.map(([key, value]) => [`set.${key}`, value])].map(
    ([name, value]) => [prefix + name, value],
  );

/** @param {State} state */
function linkTo({design, baseline, added, curve, figure, view}) {
  const fields = [
    ...fieldsOf(design),
    ...(baseline ? [['pinned', 'yes'], ...fieldsOf(baseline, 'baseline.')] : []),
    ...added.map((key) => ['add', key]),
    ...curve.map((key) => ['curve', key]),
    ['figure', figure],
    ['view', view === 'time' ? '' : view],
  ];
  return `#${new URLSearchParams(fields.filter(([, value]) => value !== ''))}`;
}

export let state = stateInLink();

/** @type {(() => void)[]} */
const followers = [];
let gesture = {name: '', timer: 0};

function endGesture() {
  clearTimeout(gesture.timer);
  if (gesture.name !== '') history.replaceState(null, '', linkTo(state));
  gesture = {name: '', timer: 0};
}

/**
 * @param {Partial<State>} change
 * @param {string} name Changes of one name in quick succession are undone together.
 */
export function update(change, name = '') {
  const goesOn = name !== '' && name === gesture.name;
  if (goesOn) clearTimeout(gesture.timer);
  else endGesture();
  const before = linkTo(state);
  state = {...state, ...change};
  if (!goesOn && linkTo(state) !== before) {
    // A look at another view is nothing to undo.
    const isALook = Object.keys(change).join() === 'view';
    history[isALook ? 'replaceState' : 'pushState'](null, '', linkTo(state));
  }
  gesture = {name, timer: setTimeout(endGesture, millisecondsOfAGesture)};
  for (const follow of followers) follow();
}

/**
 * A preset stands for the keys beside it, so their changes go with its own.
 * @param {Design['changes']} changes
 * @param {string} key
 */
export const without = (changes, key) =>
  changes.filter(([each]) =>
    key.endsWith('.preset') ? !each.startsWith(key.replace(/preset$/, '')) : each !== key,
  );

/**
 * @param {string} key
 * @param {string} value Nothing undoes the key's change.
 */
export function setKey(key, value) {
  const changes = without(state.design.changes, key);
  if (value !== '') changes.push([key, value]);
  update({design: {...state.design, changes}}, key);
}

/**
 * A price that was set for the one platform goes on to the next.
 * @param {string} key
 * @param {string} from
 * @param {string} to
 */
export function carryPrice(key, from, to) {
  if (key !== 'cluster.platform' || from === to) return;
  const carried = (/** @type {string} */ each) =>
    ['price', 'purchase_price'].some((name) => each === `platforms.${from}.${name}`)
      ? each.replace(from, to)
      : each;
  const changes = state.design.changes.map(
    ([each, value]) => /** @type {[string, string]} */ ([carried(each), value]),
  );
  update({design: {...state.design, changes}}, key);
}

/**
 * Calls `follow` now, and whenever what `pick` gives has changed.
 * @template Part
 * @param {(state: State) => Part} pick
 * @param {(part: Part) => void} follow
 */
export function watch(pick, follow) {
  let last = '';
  const check = () => {
    const part = pick(state);
    if (last !== (last = JSON.stringify([part]))) follow(part);
  };
  followers.push(check);
  check();
}

addEventListener('popstate', () => {
  clearTimeout(gesture.timer);
  gesture = {name: '', timer: 0};
  state = stateInLink();
  for (const follow of followers) follow();
});
