// Starts the parts of the page, and switches between its views.
import {startAnswers} from './answer.js';
import {askAbout} from './api.js';
import {refreshControls} from './controls.js';
import {startCurves} from './curve.js';
import {byId} from './dom.js';
import {startExports} from './exports.js';
import {startFloor} from './floor.js';
import {startLogs} from './log.js';
import {startSearch} from './search.js';
import {startChoices} from './start.js';
import {update, watch} from './state.js';

const millisecondsBetweenPings = 2000;

for (const button of /** @type {NodeListOf<HTMLButtonElement>} */ (
  document.querySelectorAll('nav button')
)) {
  button.onclick = () => update({view: button.value});
  watch(
    ({view}) => view === button.value,
    (isShown) => {
      button.ariaPressed = `${isShown}`;
      byId(`${button.value}-view`).hidden = !isShown;
    },
  );
}
byId('inputs').onsubmit = (event) => event.preventDefault();
watch(({design, curve}) => [design.changes, curve], refreshControls);
startAnswers();
startSearch();
startCurves();
startFloor();
startExports();

const about = await askAbout();
startChoices(about);
startLogs(about);
setInterval(() => askAbout().catch(() => {}), millisecondsBetweenPings);
