// The controls. They are updated in place, so that a drag and the focus outlast each answer.
import {byId, make, setOptions} from './dom.js';
import {carryPrice, setKey, state, update} from './state.js';

/** @typedef {import('./api.js').Control} Control */

let made = 0;

class ControlRow {
  /** @type {string[] | null} */
  #offers = null;
  /** @type {string[]} What the slider's positions stand for. */
  #stops = [];
  #isDragged = false;

  /** @param {Control} control */
  constructor(control) {
    const {key, label, help, choices} = control;
    const id = `control-${made++}`;
    this.control = control;
    this.field =
      choices.length > 0
        ? make('select', {id, className: 'value'})
        : make('input', {
            id,
            className: 'value',
            type: 'text',
            placeholder: 'none',
            spellcheck: false,
          });
    this.slider = make('input', {
      type: 'range',
      className: 'slider',
      ariaLabel: `${label}, slider`,
      disabled: true,
    });
    this.curve = make('button', {type: 'button', ariaLabel: `Curve of ${label}`}, 'curve');
    this.undo = make('button', {type: 'button', ariaLabel: `Undo ${label}`, title: 'Undo'}, '↺');
    const ask = make(
      'button',
      {type: 'button', ariaLabel: `Help on ${label}`, ariaExpanded: 'false'},
      '?',
    );
    const note = make(
      'p',
      {className: 'note', hidden: true},
      `${help} Its key is ${key.replaceAll('|', ' and ')}.`,
    );
    this.error = make('p', {className: 'error', id: `${id}-error`, role: 'alert', hidden: true});
    this.field.setAttribute('aria-describedby', this.error.id);
    this.element = make(
      'div',
      {className: 'control'},
      make('label', {htmlFor: id, title: help}, label),
      this.field,
      ...(choices.length > 0 ? [] : [this.slider]),
      make('span', {className: 'tools'}, this.undo, this.curve, ask),
      note,
      this.error,
    );

    this.field.onchange = () => this.#set(withUnit(this.field.value.trim(), this.control.value));
    this.slider.oninput = () => this.#set(this.#stops[this.slider.valueAsNumber]);
    this.slider.onpointerdown = () => (this.#isDragged = true);
    this.slider.onpointerup = this.slider.onpointercancel = () => {
      this.#isDragged = false;
      this.show();
    };
    this.undo.onclick = () => {
      this.#set('');
      this.field.focus();
    };
    this.curve.onclick = () => {
      const others = state.curve.filter((each) => each !== key);
      update({
        curve: state.curve.includes(key) ? others : [...others.slice(-1), key],
        view: 'curve',
      });
    };
    ask.onclick = () => {
      note.hidden = !note.hidden;
      ask.ariaExpanded = `${!note.hidden}`;
    };
  }

  /** @param {string} value */
  #set(value) {
    lastMoved = this;
    const {key, value: before, usual} = this.control;
    this.control.value = this.field.value = this.slider.ariaValueText = value || usual;
    setKey(key, value);
    carryPrice(key, before, value || usual);
  }

  /** @param {string[]} offers */
  offer(offers) {
    this.#offers = offers;
    this.show();
  }

  show() {
    const {key, value, choices} = this.control;
    const isChanged = state.design.changes.some(([each]) => each === key);
    this.element.classList.toggle('changed', isChanged);
    this.undo.disabled = !isChanged;
    this.curve.ariaPressed = `${state.curve.includes(key)}`;
    if (this.field instanceof HTMLSelectElement) {
      const offered = choices.filter(
        (each) => each === value || (this.#offers?.includes(each) ?? true),
      );
      const values = [...new Set([...(this.control.usual === '' ? [''] : []), ...offered, value])];
      setOptions(
        this.field,
        values.map((each) => [each, each || 'as given']),
        value,
      );
      return;
    }
    // What is being typed stays.
    if (this.field.value === this.field.defaultValue || this.field !== document.activeElement)
      this.field.value = value;
    this.field.defaultValue = value;
    if (this.#isDragged) return;
    this.#stops = this.#offers ?? [];
    this.slider.max = `${Math.max(1, this.#stops.length - 1)}`;
    this.slider.disabled = this.#stops.length === 0;
    this.slider.valueAsNumber = nearestStop(this.#stops, value);
    this.slider.ariaValueText = value || 'none';
  }
}

/**
 * A bare number takes the unit of the value before it. Beside a share, it is a count or a fraction.
 * @param {string} typed
 * @param {string} before
 */
const withUnit = (typed, before) =>
  /^[\d.]+$/.test(typed)
    ? typed + (before.match(/^[\d.]+( ?[a-z/-]+)$/i)?.[1].replace(/^[kMBT]$/, '') ?? '')
    : typed;

/**
 * A typed value lies at the nearest stop of the same unit.
 * @param {string[]} stops
 * @param {string} value
 */
function nearestStop(stops, value) {
  if (stops.includes(value)) return stops.indexOf(value);
  const unitOf = (/** @type {string} */ text) => text.replace(/[\d.\s]/g, '');
  const distances = stops.map((stop) =>
    unitOf(stop) === unitOf(value) ? Math.abs(parseFloat(stop) - parseFloat(value)) || 0 : Infinity,
  );
  return Math.max(0, distances.indexOf(Math.min(...distances)));
}

/** @type {Map<string, ControlRow>} */
let rows = new Map();
/** @type {ControlRow | null} */
let lastMoved = null;

/** @param {Control[]} controls */
export function showControls(controls) {
  const before = rows;
  const rowFor = (/** @type {Control} */ control) => {
    const row = before.get(control.key);
    return row?.control.label === control.label ? row : new ControlRow(control);
  };
  rows = new Map(controls.map((control) => [control.key, rowFor(control)]));
  for (const control of controls) Object.assign(rows.get(control.key) ?? {}, {control});
  refreshControls();
  const earlier = [...before.values()];
  if (rows.size === before.size && [...rows.values()].every((row, at) => row === earlier[at]))
    return;
  const focused = document.activeElement;
  byId('controls').replaceChildren(
    ...[...rows.values()].flatMap(({control: {group}, element}, at) =>
      group === controls[at - 1]?.group
        ? [element]
        : [make('h2', {className: 'group'}, group), element],
    ),
  );
  const added = state.added.find((key) => !before.has(key));
  if (added && focused === byId('search')) rows.get(added)?.field.focus();
  else if (focused instanceof HTMLElement) focused.focus();
}

export function refreshControls() {
  for (const row of rows.values()) row.show();
}

/** @param {import('./api.js').Messages['offers']} message */
export const showOffers = ({key, offers}) => rows.get(key)?.offer(offers);

/** @param {string} key */
export const labelOf = (key) => rows.get(key)?.control.label ?? key;

/** @param {string} key */
export const valueOf = (key) => rows.get(key)?.control.value ?? '';

/**
 * Puts it beside the changed control that it names, or else beside the one that was moved last.
 * Returns whether it found one.
 * @param {string} message Nothing clears it.
 */
export function showErrorAtControl(message) {
  const changed = [...rows.values()].filter((row) => !row.undo.disabled);
  const culprit =
    changed.find(({control}) =>
      control.key.split('|').some((key) => message.startsWith(`${key}:`)),
    ) ?? changed.find((row) => row === lastMoved);
  for (const row of rows.values()) {
    const own = row === culprit ? message.replace(`${row.control.key}: `, '') : '';
    row.error.hidden = own === '';
    row.error.textContent = own;
    row.field.ariaInvalid = `${own !== ''}`;
  }
  return culprit !== undefined;
}
