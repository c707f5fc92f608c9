# From `racksim forecast` for 7 d, on the last 28 outages in 27.2 days on 18 hosts.
# Name this file after a scenario, as in `extends: [prometheus-32k, THIS-FILE]`. The outlook is about the forecast.
version: 1
sources:
  "faults.trace.outages": "From `racksim forecast` for 7 d, on the last 28 outages in 27.2 days on 18 hosts."
  uncertain: "Predicted from how the log's rate and repair times have wandered."
  today: "The outages that were open at the log's end."
# `today` counts hosts of the logged fleet. Scale it for a fleet of another size.
today: {hosts_down: 0, domains_down: 0}
uncertain:
  faults.trace.scale: {values: [0.564, 0.677, 0.738, 0.785, 0.824, 0.859, 0.895, 0.925, 0.958, 0.993, 1.02, 1.06, 1.1, 1.14, 1.19, 1.24, 1.3, 1.38, 1.51, 1.81]}
  faults.trace.repair_scale: {values: [0.831, 0.883, 0.907, 0.926, 0.94, 0.953, 0.964, 0.975, 0.986, 0.996, 1.01, 1.02, 1.03, 1.04, 1.05, 1.07, 1.09, 1.11, 1.14, 1.22]}
faults:
  replaces: [gpu, host]         # Classes of racks, switches and the like stay.
  timeline: null                # Each null switches off what would be inherited.
  screening: null
  idle_factor: null
  drift: null
  lemons: null
  shop:                         # A logged outage has its waits and stages in its length.
    crews: null
    hands_on: null
    shift: null
    parts: null
    automatic: null
    diagnosis: null
    quarantine: null
    retire: null
    relapse: null
  trace:
    hosts: 18
    gpus_per_host: 4
    span: 653h
    block: 56h                  # Stretches this long, from random points of the log.
    tiles: null
    scale: 1.01
    repair_scale: 1
    causes:
      - "fan"
    # Host, start and length in seconds, and the cause unless it is the first.
    outages: |
      1 0 18000
      2 86143.88288 18000
      3 172287.76576 18000
      4 258431.64864 18000
      5 344607.258293 18000
      6 431004.955355 18000
      7 517402.652416 18000
      8 603597.194173 18000
      9 689738.274008 18000
      10 775887.009916 18000
      11 862044.79391 18000
      12 948238.640354 18000
      13 1034684.923952 18000
      14 1121131.207549 18000
      15 1207404.97846 18000
      16 1293633.351295 18000
      17 1379888.983162 18000
      0 1466176.83025 18000
      1 1552507.061894 18000
      2 1639133.985425 18000
      3 1725760.908956 18000
      4 1812264.311308 18000
      5 1898735.208087 18000
      6 1985270.089419 18000
      7 2071880.588862 18000
      8 2158547.020024 18000
      9 2245604.97322 18000
      10 2332662.926417 18000
