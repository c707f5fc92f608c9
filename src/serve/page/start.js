// What the design starts from, and the baseline that it is held against.
import {labelOf} from './controls.js';
import {byId, find, setOptions} from './dom.js';
import {state, update, watch} from './state.js';

/** @param {string} from */
function startFrom(from, file = '') {
  update({design: {from, file, model: '', changes: []}, added: [], curve: [], figure: ''});
}

/** @param {File} file */
export async function openScenario(file) {
  startFrom(file.name, (await file.text()) || '\n');
}

/**
 * @param {import('./state.js').Design} design
 * @param {string} start
 */
function describe({from, model, changes}, start) {
  const own = [
    ...(model ? ['the fault model of a log'] : []),
    ...changes.map(([key, value]) => `${labelOf(key)}: ${value}`),
  ];
  return `${from || start}${own.length > 0 ? ` (${own.join('; ')})` : ''}`;
}

/** @param {import('./api.js').About} about */
export function startChoices({start, scenarios}) {
  const list = find('#from', HTMLSelectElement);
  const chooser = find('#file', HTMLInputElement);
  list.onchange = () => startFrom(list.value);
  byId('open').onclick = () => chooser.click();
  chooser.onchange = async () => {
    if (chooser.files?.[0]) await openScenario(chooser.files[0]);
    chooser.value = '';
  };
  byId('pin').onclick = () => update({baseline: state.design});
  byId('unpin').onclick = () => update({baseline: null});
  byId('reset').onclick = () =>
    update({design: {...state.design, model: '', changes: []}, added: []});
  watch(
    ({design, baseline}) => ({design, baseline}),
    ({design, baseline}) => {
      const names = new Set(['', ...scenarios.filter((name) => name !== start), design.from]);
      setOptions(
        list,
        [...names].map((name) => [name, name || start]),
        design.from,
      );
      byId('unpin').hidden = !baseline;
      byId('reset').hidden = design.changes.length === 0 && !design.model;
      byId('pinned').textContent =
        (design.model ? 'The faults of hosts are those of your log. ' : '') +
        (baseline ? `The baseline is ${describe(baseline, start)}.` : '');
    },
  );
}
