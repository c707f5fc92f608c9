// Plays the first replication on the site.
import {Channel} from './api.js';
import {byId, find} from './dom.js';
import {drawFloor, showsRacks} from './floor-drawing.js';
import {FloorState} from './floor-state.js';
import {watch} from './state.js';

const channel = new Channel('floor');
const clock = find('#clock', HTMLInputElement);
const speed = find('#speed', HTMLSelectElement);
/** @type {FloorState | null} */
let floor = null;
let frameRequest = 0;

/** @param {number} hours */
function timeOf(hours) {
  const minutes = Math.floor(hours * 60);
  const [hour, minute] = [Math.floor(minutes / 60) % 24, minutes % 60].map((part) =>
    `${part}`.padStart(2, '0'),
  );
  return `day ${Math.floor(hours / 24) + 1}, ${hour}:${minute}`;
}

/**
 * @param {FloorState} floor
 * @param {number} glow
 */
function describe({hours, replicasOut, freeSpares, restarted, lastFault, recording}, glow) {
  const now = `On ${timeOf(hours)}. Replicas out: ${replicasOut.size}. Spare racks free: ${freeSpares}.`;
  if (!lastFault) return now;
  const {where, index, cause} = lastFault;
  const place = {
    rack: `rack ${index}`,
    link: `BAG link ${index}`,
    building: recording.buildings[index]?.name,
  }[where];
  const restart = hours - restarted < glow ? ' The job has just restarted.' : '';
  return `${now} Last fault: ${cause} in ${place}, on ${timeOf(lastFault.hours)}.${restart}`;
}

/** @param {number} hours */
function showAt(hours) {
  if (!floor) return;
  if (hours < floor.hours) floor = new FloorState(floor.recording);
  floor.advanceTo(hours);
  clock.valueAsNumber = hours;
  clock.ariaValueText = timeOf(hours);
  const glow = 0.4 * Number(speed.value);
  byId('floor-now').textContent = describe(floor, glow);
  drawFloor(find('#floor', HTMLCanvasElement), floor, glow);
}

/** @param {boolean} isOn */
function play(isOn) {
  cancelAnimationFrame(frameRequest);
  frameRequest = 0;
  byId('play').textContent = isOn ? 'Pause' : 'Play';
  if (!isOn) return;
  let last = performance.now();
  frameRequest = requestAnimationFrame(function step() {
    if (!floor) return;
    // A tab that was hidden goes on where it was.
    const seconds = Math.min(0.2, (performance.now() - last) / 1000);
    last = performance.now();
    showAt(Math.min(floor.recording.hours, floor.hours + seconds * Number(speed.value)));
    if (floor.hours >= floor.recording.hours) play(false);
    else frameRequest = requestAnimationFrame(step);
  });
}

/** @param {import('./floor-state.js').Recording} recording */
function begin(recording) {
  floor = new FloorState(recording);
  clock.max = `${recording.hours}`;
  const hasRacks = showsRacks(recording);
  speed.value = hasRacks ? '1' : '0.1';
  byId('floor-key').textContent =
    (hasRacks
      ? 'Each square is a rack. A cross is a fault, and a dot a part under repair. '
      : "Each bar has a building's racks. A thick frame is a fault. ") +
    'Blue racks work, yellow ones are in a replica that is out, and grey ones are spare or out of service. ' +
    'A green frame is a spare that steps in, and a dashed BAG link has a part under repair.';
  byId('floor-note').textContent = recording.isWhole
    ? 'This is the first replication.'
    : `This is the first replication, up to ${timeOf(recording.hours)}.`;
  showAt(0);
  play(!matchMedia('(prefers-reduced-motion)').matches);
}

export function startFloor() {
  byId('play').onclick = () => {
    if (floor && floor.hours >= floor.recording.hours) showAt(0);
    play(frameRequest === 0);
  };
  clock.oninput = () => {
    play(false);
    showAt(clock.valueAsNumber);
  };
  addEventListener('resize', () => showAt(floor?.hours ?? 0));
  watch(
    ({design, view}) => (view === 'floor' ? design : null),
    (design) => {
      channel.cancel();
      play(false);
      floor = null;
      if (!design) return;
      byId('floor-now').textContent = 'Simulating…';
      channel.ask(
        {design},
        (message) => begin(message.floor),
        (error) => (byId('floor-now').textContent = error.message),
      );
    },
  );
}
