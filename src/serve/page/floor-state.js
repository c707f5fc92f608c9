// How the site stands at a moment of one replication.

/**
 * @typedef {[hours: number, kind: string, index: number, detail: number]} FloorEvent
 *
 * @typedef {object} Recording
 * @property {{name: string, firstRack: number, racks: number, isOpen: boolean}[]} buildings
 * @property {string[]} hubs
 * @property {{fromHub: number, hub: number}[]} links A building's link has the building's number.
 * @property {string[]} causes
 * @property {[rack: number, firstReplica: number, pastReplica: number][]} places
 * @property {FloorEvent[]} events
 * @property {number} hours
 * @property {boolean} isWhole
 *
 * @typedef {'rack' | 'link' | 'building'} Where
 * @typedef {'training' | 'out' | 'spare'} Role
 */

/** The outages that are open, and the time of the last fault, of each rack, link or building. */
class Troubles {
  /** @param {number} count */
  constructor(count) {
    this.open = new Int32Array(count);
    this.struck = new Float64Array(count).fill(-Infinity);
  }
}

export class FloorState {
  #next = 0;
  hours = 0;
  freeSpares = 0;
  restarted = -Infinity;
  /** @type {Set<number>} */
  replicasOut = new Set();
  /** @type {{hours: number, cause: string, where: Where, index: number} | null} */
  lastFault = null;

  /** @param {Recording} recording */
  constructor(recording) {
    const {buildings, links, places, events} = recording;
    const racks = Math.max(...buildings.map(({firstRack, racks}) => firstRack + racks));
    this.recording = recording;
    this.rackIn = Int32Array.from(places, ([rack]) => rack);
    this.joined = new Float64Array(racks).fill(-Infinity);
    this.isOpen = buildings.map(({isOpen}) => isOpen);
    this.troubles = {
      rack: new Troubles(racks),
      link: new Troubles(links.length),
      building: new Troubles(buildings.length),
    };

    // A repair without an outage before it was under way at time 0.
    const balances = new Map();
    for (const [, kind, index] of events) {
      const [where, what] = /** @type {[Where, string]} */ (kind.split('_'));
      if (what !== 'outage' && what !== 'repair') continue;
      const balance = (balances.get(where + index) ?? 0) + (what === 'outage' ? 1 : -1);
      balances.set(where + index, Math.max(0, balance));
      if (balance < 0) ++this.troubles[where].open[index];
    }
  }

  /**
   * It only goes forwards.
   * @param {number} hours
   */
  advanceTo(hours) {
    const {events} = this.recording;
    while (this.#next < events.length && events[this.#next][0] <= hours)
      this.#apply(events[this.#next++]);
    this.hours = hours;
  }

  /** @param {FloorEvent} event */
  #apply([hours, kind, index, detail]) {
    switch (kind) {
      case 'domain_left':
        this.rackIn[index] = -1;
        return;
      case 'domain_joined':
        this.rackIn[index] = detail;
        if (hours > 0) this.joined[detail] = hours;
        return;
      case 'replica_out':
        this.replicasOut.add(index);
        return;
      case 'replica_back':
        this.replicasOut.delete(index);
        return;
      case 'building_out':
      case 'building_in':
        this.isOpen[index] = kind === 'building_in';
        return;
      case 'job_restart':
        this.restarted = hours;
        return;
      case 'spares':
        this.freeSpares = index;
        return;
    }
    const [where, what] = /** @type {[Where, string]} */ (kind.split('_'));
    const {open, struck} = this.troubles[where];
    if (what !== 'fault') open[index] += what === 'outage' ? 1 : -1;
    if (what === 'repair') return;
    struck[index] = hours;
    this.lastFault = {hours, cause: this.recording.causes[detail], where, index};
  }

  /** What each rack does. */
  roles() {
    /** @type {Role[]} */
    const roles = new Array(this.joined.length).fill('spare');
    this.recording.places.forEach(([, first, past], place) => {
      if (this.rackIn[place] < 0) return;
      let isOut = false;
      for (let replica = first; replica < past; ++replica) isOut ||= this.replicasOut.has(replica);
      roles[this.rackIn[place]] = isOut ? 'out' : 'training';
    });
    return roles;
  }
}
