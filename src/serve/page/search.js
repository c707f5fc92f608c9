// Finding any other key, to give it a control.
import {Channel} from './api.js';
import {byId, find, make} from './dom.js';
import {state, update} from './state.js';

const mostShown = 8;
const channel = new Channel('keys');
const field = find('#search', HTMLInputElement);
/** @type {import('./api.js').Key[]} */
let keys = [];

/** @param {string} key */
function add(key) {
  update({added: [...new Set([...state.added, key])]});
  field.value = '';
  showMatches();
  field.focus();
}

// A match in the label counts most, and then a short key.
function showMatches() {
  const words = field.value.toLowerCase().split(/\s+/).filter(Boolean);
  const holdsAll = (/** @type {string} */ text) =>
    words.every((word) => text.toLowerCase().includes(word));
  const rank = (/** @type {import('./api.js').Key} */ {label, key}) =>
    (holdsAll(label) ? 0 : holdsAll(key) ? 1000 : 2000) + key.length;
  const matches = keys
    .filter(({key, label, help}) => words.length > 0 && holdsAll(`${label} ${key} ${help}`))
    .sort((one, other) => rank(one) - rank(other))
    .slice(0, mostShown)
    .map(({key, label, help}) =>
      make(
        'button',
        {type: 'button', title: help, onclick: () => add(key)},
        label,
        make('small', {}, key),
      ),
    );
  const isEmpty = words.length > 0 && keys.length > 0 && matches.length === 0;
  byId('found').replaceChildren(
    ...(isEmpty ? ['No key has these words.'] : matches).map((each) => make('li', {}, each)),
  );
  byId('found').scrollIntoView({block: 'nearest'});
}

export function startSearch() {
  field.oninput = showMatches;
  field.onfocus = () =>
    channel.ask(
      {design: state.design},
      (message) => {
        const isNew = JSON.stringify(keys) !== JSON.stringify(message.keys);
        keys = message.keys;
        if (isNew) showMatches();
      },
      (error) => byId('found').replaceChildren(make('li', {className: 'error'}, error.message)),
    );
  field.onkeydown = (event) => {
    if (event.key === 'Enter') byId('found').querySelector('button')?.click();
  };
}
