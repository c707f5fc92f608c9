// Taking a design away.
import {Channel} from './api.js';
import {byId, find, make} from './dom.js';
import {state, watch} from './state.js';

const texts = new Channel('export');
const files = new Channel('export');

/** @param {string} words */
function tell(words) {
  byId('export-status').textContent = words;
}

/**
 * @param {string} name
 * @param {Blob | string} content
 */
function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], {type: 'application/octet-stream'}));
  make('a', {href, download: name}).click();
  URL.revokeObjectURL(href);
  tell('');
}

/** @param {string} kind */
const buttonFor = (kind) => find(`#export-view button[value=${kind}]`, HTMLButtonElement);

export function startExports() {
  // A file cannot extend one of its own name.
  buttonFor('scenario').onclick = () => {
    const {textContent} = byId('scenario');
    save(
      textContent.includes('what-if.yaml') ? `what-if-${Date.now()}.yaml` : 'what-if.yaml',
      textContent,
    );
  };
  buttonFor('model').onclick = () => save('log-model.yaml', state.design.model);
  for (const kind of ['report', 'workbook']) {
    buttonFor(kind).onclick = () => {
      tell(`Making the ${kind}…`);
      files.ask(
        {design: state.design, kind},
        ({download, file}) => download && file && save(download, file),
        ({message}) => tell(message),
      );
    };
  }
  watch(
    ({design, view}) => (view === 'export' ? design : null),
    (design) => {
      const show = (
        /** @type {import('./api.js').Messages['export']} */ {scenario = '', command = ''},
      ) => {
        byId('scenario').textContent = scenario;
        byId('command').textContent = command;
        buttonFor('scenario').disabled = scenario === '';
      };
      texts.cancel();
      show({});
      if (!design) return;
      buttonFor('model').hidden = !design.model;
      tell(
        design.file || design.model
          ? 'Keep the scenario in one folder with the files that it extends.'
          : '',
      );
      texts.ask({design, kind: 'text'}, show, ({message}) => tell(message));
    },
  );
}
