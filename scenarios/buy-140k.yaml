# A purchase of 140,000 GPUs in three deliveries. How many of them should be spare, and how many
# trays and technicians does it take? All prices are assumed, as no buyer publishes theirs.
#   racksim provision buy-140k --require 'goodput.p5>=95%'
# docs/guide-planner.md works it through.
version: 1
name: buy-140k
description: 140,000 GPUs in three deliveries, with parts, crews and prices
extends: prometheus-32k
start: 2027-01-04
duration: 150d
replications: 20

platforms:
  clemente: {purchase_price: 3600000}   # Assumed: 50,000 a GPU, with its share of network and building.

cluster:
  buildings:                  # Assumed: a delivery each month, of 46,656 GPUs.
    - {name: january, count: 3, domains: 216}
    - {name: february, count: 3, domains: 216, in_service: 2027-02-01}
    - {name: march, count: 3, domains: 216, in_service: 2027-03-01}
  spares: {domains: 4}        # Assumed: in each building.

faults:
  shop:
    crews: 10                 # Assumed.
    hands_on: 1.5h            # Assumed.
    shift: {from: 7h, length: 12h, days: 7}   # Assumed.
    parts:
      tray:                   # Assumed: a fault of a GPU or its memory sends the tray back to its maker.
        classes: [gpu, hbm]
        stock: 700
        lead: {distribution: uniform, min: 2w, max: 6w}
        price: 20000          # Assumed: what an exchange under warranty costs the owner.

job:
  gpus: fill
  work: 80d                   # Assumed.
  recovery: {preset: elastic} # Its replicas have 64 GPUs, which leaves 8 of each rack spare.

power: {}
cost:
  currency: USD
  lifetime: 5y                # Assumed.
  crew_hour: 120              # Assumed: two technicians.
  kwh: 0.08                   # Assumed.

expect:
  goodput: null
  mtbi_gpu_hours: null
  cluster.gpus: 139968
