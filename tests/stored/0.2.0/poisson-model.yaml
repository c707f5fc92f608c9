# A fault model from `racksim fit`: poisson. It describes the log, and is no forecast.
# The log has 28 outages in 27.2 days, on a fleet of 18 hosts with 4 GPUs each.
# Hosts down at once, mean and P99: 0.21 and 1 in the log, 0.21 and 1.8 here.
# Name this file after a scenario, as in `extends: [prometheus-32k, THIS-FILE]`.
# The model that --model names does not match the log.
# With 28 outages, the rate is rough and a pattern would hardly show.
version: 1
sources:
  "faults.mtbi": "Up time for each outage, by maximum likelihood. From `racksim fit` (poisson), on a log of 28 outages in 27.2 days on 18 hosts. The model that --model names does not match the log. With 28 outages, the rate is rough and a pattern would hardly show."
  "faults.classes.fan.share": "Counted in the log."
  "faults.classes.fan.repair": "Kaplan-Meier's estimate, as no family fits."
faults:
  replaces: [gpu, host]         # Classes of racks, switches and the like stay.
  timeline: null                # Each null switches off what would be inherited.
  screening: null
  idle_factor: null
  trace: null
  mtbi: 1659 gpu-h              # So the rates hold for each GPU on any platform.
  classes:
    "fan":
      component: host
      share: 100%
      repair: 5h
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
