# The example of Meta's "Sparing Strategies to Minimize Reliability Impact on Large Training Jobs"
# (MLSys 2026), whose inputs are illustrative by its own word. All figures are the paper's, except
# those marked as assumed. The fleet is fixed, so each spare is a domain that does not train.
#   racksim optimize meta-sparing --maximize fleet_goodput
# docs/validation.md has the commands for the paper's other results.
version: 1
name: meta-sparing
description: four zones of 256 Catalina domains, as in Meta's paper on sparing
duration: 90d                 # Assumed.
replications: 100

cluster:
  buildings:
    - {name: zone, count: 4, domains: 256}
  platform: catalina
  spares:
    gpus_per_domain: 0
    domains: 22               # In each zone.
    power_gain: 3.4%          # What 8 idle GPUs' power is worth to the other 64.

faults:
  classes:
    tray: {component: host, mtbf: 20000h, repair: 24h}
    rack: {component: domain, mtbf: 10000h, repair: 24h}

job:
  gpus: fill
  step: 10s                   # Assumed. It has no effect while each fault restarts the job.
  checkpoint: {interval: 250s, stall: 50ms, persist: 0s}
  recovery: {detect: 60s, restart: 6min}

uncertain:                    # The spread of published values round the paper's.
  faults.classes.tray.mtbf: {low: 0.53x, high: 1.9x, group: rate}   # As wide as the range of muse-wonder.
  faults.classes.rack.mtbf: {low: 0.53x, high: 1.9x, group: rate}   # As for a tray.
  faults.classes.tray.repair: {low: 20h, high: 5.5d, group: repair}   # The median and the mean of InfiniteHBD.
  faults.classes.rack.repair: {low: 20h, high: 5.5d, group: repair}   # As for a tray.
  job.recovery.detect: {low: 5s, high: 10min}   # From the timeout of torchft to the one that ByteRobust replaced.
  job.recovery.restart: {low: 2min, high: 30min}   # HyperPod, without and with checkpoints.

sweep:
  vary:
    cluster.spares.domains: 18:27:1

expect:
  fleet_goodput: {value: 0.6945, abs: 0.002}   # Exact under this model's rules.
