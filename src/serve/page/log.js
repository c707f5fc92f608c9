// An outage log: what was read, its forecast, and the fault model that comes of it.
import {Channel} from './api.js';
import {byId, find, make, showChart, tableOf, warningsOf} from './dom.js';
import {openScenario} from './start.js';
import {state, update} from './state.js';

/**
 * @typedef {object} Forecast
 * @property {string} answer
 * @property {string[][]} rows
 * @property {string} past
 * @property {string[]} warnings
 * @property {import('./charts.js').Spec} chart
 * @property {string} model
 */

/** @type {Record<string, string>} */
const fleetLabels = {'--hosts': 'Hosts in the logged fleet', '--gpus-per-host': 'GPUs in each'};
const channel = new Channel('log');
const form = find('#log-fields', HTMLFormElement);

/** @param {string} words */
function tell(words, isError = false) {
  Object.assign(byId('log-status'), {textContent: words, className: isError ? 'error' : ''});
}

/** @param {string} model */
function useModel(model) {
  const changes = state.design.changes.filter(([key]) => !key.startsWith('faults.'));
  update({design: {...state.design, model, changes}, view: 'time'});
}

/** @param {Forecast} forecast */
function showForecast({answer, rows, past, warnings, chart, model}) {
  tell('');
  byId('forecast').hidden = false;
  find('#forecast h2', HTMLElement).textContent = answer;
  byId('forecast-words').replaceChildren(
    ...warningsOf(warnings),
    tableOf(rows),
    make('p', {}, past),
  );
  showChart(chart);
  byId('use-model').onclick = () => useModel(model);
}

/** @param {File} file */
function read(file) {
  const fields = [...new FormData(form)].flatMap(([flag, value]) =>
    // A flag that can be repeated has its values between semicolons.
    (/^--(where|treat)$/.test(flag) ? `${value}`.split(';') : [`${value}`]).map((each) => [
      flag,
      each.trim(),
    ]),
  );
  const query = new URLSearchParams(fields.filter(([, value]) => value !== ''));
  const knowsFleet = Object.keys(fleetLabels).every((flag) => query.has(flag));
  let path = file.name;
  byId('forecast').hidden = true;
  byId('reading').replaceChildren();
  tell(`Reading ${file.name}…`);
  channel.ask(
    file,
    ({readAs, reading, forecast}) => {
      path = readAs ?? path;
      if (reading) {
        const rows = reading.map((row) =>
          row.map((cell) => cell.replaceAll(path, () => file.name)),
        );
        byId('reading').replaceChildren(
          make('h2', {}, `What was read from ${file.name}`),
          tableOf(rows),
        );
        tell(
          knowsFleet
            ? 'Forecasting…'
            : 'For a forecast, fill in both fields above. Count the healthy hosts too.',
        );
      }
      if (forecast) showForecast(forecast);
    },
    ({message}) => {
      tell(
        message.replaceAll(path, () => file.name),
        true,
      );
      if (message.includes('--')) find('details', HTMLDetailsElement, form).open = true;
    },
    `?${query}`,
  );
}

/** @param {import('./api.js').About} about */
export function startLogs({logFields, mostBytes}) {
  for (const {flag, value, help} of logFields) {
    const field = make('input', {name: flag, type: value === '' ? 'checkbox' : 'text'});
    if (flag in fleetLabels) {
      byId('fleet').append(make('label', {}, `${fleetLabels[flag]} `, field));
    } else {
      field.placeholder = value;
      byId('reading-fields').append(
        make(
          'label',
          {},
          `${flag} `,
          field,
          ' ',
          make('small', {}, help.replace('repeated', 'repeated after a semicolon')),
        ),
      );
    }
  }
  /** @param {File | undefined} file */
  const take = (file) => {
    if (!file) return;
    update({view: 'log'});
    if (file.size > mostBytes)
      return tell(
        `${file.name} is over ${mostBytes / 2 ** 20} MiB. Compress it with gzip, or use racksim forecast.`,
        true,
      );
    form.hidden = false;
    form.onchange = () => read(file);
    read(file);
  };
  const chooser = find('#log-file', HTMLInputElement);
  byId('choose-log').onclick = () => chooser.click();
  chooser.onchange = () => {
    take(chooser.files?.[0]);
    chooser.value = '';
  };
  form.onsubmit = (event) => event.preventDefault();
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    const file = event.dataTransfer?.files[0];
    if (file && /\.ya?ml$/i.test(file.name)) openScenario(file);
    else take(file);
  };
}
