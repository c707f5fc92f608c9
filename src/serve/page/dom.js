// Building and finding elements. Text only ever becomes text nodes.
import {drawChart} from './charts.js';

/**
 * @template {HTMLElement} Found
 * @param {string} selector
 * @param {new () => Found} kind
 * @param {ParentNode} within
 */
export function find(selector, kind, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`The page lacks ${selector}.`);
  return found;
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string[][]} rows */
export const tableOf = (rows) =>
  make(
    'table',
    {},
    ...rows.map((row) => make('tr', {}, ...row.map((cell) => make('td', {}, cell)))),
  );

/** @param {string[]} warnings */
export const warningsOf = (warnings) =>
  warnings.map((text) => make('p', {className: 'warning'}, text.replace(/`([^`]*)`/g, '“$1”')));

/**
 * Leaves a list that is already right alone, as it may be open.
 * @param {HTMLSelectElement} select
 * @param {string[][]} options Each is a value and its words.
 * @param {string} value
 */
export function setOptions(select, options, value) {
  const present = [...select.options].map((option) => [option.value, option.textContent]);
  if (JSON.stringify(present) !== JSON.stringify(options))
    select.replaceChildren(...options.map(([each, words]) => new Option(words, each)));
  select.value = value;
}

/**
 * Draws it on the canvas of its id, which tells a screen reader the same.
 * @param {import('./charts.js').Spec} spec
 */
export function showChart(spec) {
  const canvas = find(`#${spec.id}`, HTMLCanvasElement);
  const labels = spec.kind === 'bars' ? spec.y.labels : spec.x.labels;
  canvas.ariaLabel = spec.series
    .map(
      ({label, texts}) =>
        `${label} ${texts.map((text, at) => `${labels[at]}: ${text}`).join(', ')}`,
    )
    .join('. ');
  drawChart(spec, canvas);
}
