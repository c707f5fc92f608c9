# A fault model from `racksim fit`: resample 20h. It describes the log, and is no forecast.
# The log has 28 outages in 27.2 days, on a fleet of 18 hosts with 4 GPUs each.
# Hosts down at once, mean and P99: 0.21 and 1 in the log, 0.21 and 1.0 here.
# Name this file after a scenario, as in `extends: [prometheus-32k, THIS-FILE]`.
# With 28 outages, the rate is rough and a pattern would hardly show.
version: 1
sources:
  "faults.trace.outages": "From `racksim fit` (resample 20h), on a log of 28 outages in 27.2 days on 18 hosts. With 28 outages, the rate is rough and a pattern would hardly show."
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
    block: 20h                  # Stretches this long, from random points of the log.
    tiles: null
    scale: null
    repair_scale: null
    causes:
      - "fan"
    # Host, start and length in seconds, and the cause unless it is the first.
    outages: |
      1 0 18000
      2 86400 18000
      3 172800 18000
      4 259200 18000
      5 345600 18000
      6 432000 18000
      7 518400 18000
      8 604800 18000
      9 691200 18000
      10 777600 18000
      11 864000 18000
      12 950400 18000
      13 1036800 18000
      14 1123200 18000
      15 1209600 18000
      16 1296000 18000
      17 1382400 18000
      0 1468800 18000
      1 1555200 18000
      2 1641600 18000
      3 1728000 18000
      4 1814400 18000
      5 1900800 18000
      6 1987200 18000
      7 2073600 18000
      8 2160000 18000
      9 2246400 18000
      10 2332800 18000
