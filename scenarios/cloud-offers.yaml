# Two offers to rent 16,384 GPUs. The provider keeps the spares, and bills only the job. Both offers
# are assumed, and stand for no real provider.
#   racksim compare cloud-offers
# docs/guide-planner.md works it through.
version: 1
name: cloud-offers
description: a dearer and more reliable cloud against a cheaper one, billed by the job
extends: prometheus-32k
start: 2027-01-04
duration: 120d

platforms:
  clemente: {price: 3}        # Assumed. These three are the first offer's.
faults:
  mtbi: 60000 gpu-h           # Assumed.
cluster:
  spares: {domains: 4%}       # Assumed.

job:
  gpus: 16384
  work: 60d                   # Assumed.
  recovery: {replica: null}   # Assumed: a tenant restarts from its checkpoints.

cost: {currency: USD, billed: job}

sweep:
  zip: true
  vary:
    name: [premium, budget]
    platforms.clemente.price: [3.00, 2.85]
    faults.mtbi: [60000 gpu-h, 28000 gpu-h]
    cluster.spares.domains: [4%, 2%]

expect:
  mtbi_gpu_hours: {value: 60000, rel: 4%}   # Calibrated.
