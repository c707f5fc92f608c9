# Meta reported the MTBI and named the causes. Every other figure here is assumed. Shares follow
# Llama 3's counts, with room made for NVLink, LPDDR, racks and pods. Swapping a tray takes a day on
# average, as in Sparing Strategies, and a GPU the three days at the low end of the range in
# Nonuniform Tensor Parallelism. A sigma of 1 gives them a long tail. Detection is a multiple of
# job.recovery.detect: quick where hardware raises an error, slow where the job only hangs. Weighted
# by share, the factors come to about 1.
description: 47,000 GPU-hours, as in the Muse Wonder runs
faults:
  mtbi: 47000 gpu-h     # Reported.
  classes:
    gpu:
      {component: gpu, share: 25%, detect_factor: 0.5,
       repair: {distribution: lognormal, mean: 3d, sigma: 1}}
    hbm:
      {component: gpu, share: 17%, detect_factor: 0.5,
       repair: {distribution: lognormal, mean: 3d, sigma: 1}}
    lpddr:
      {component: host, share: 4%, detect_factor: 0.5,
       repair: {distribution: lognormal, mean: 24h, sigma: 1}}
    nvlink_link:          # Reseating the tray usually mends it.
      {component: gpu, share: 11%, detect_factor: 1,
       repair: {distribution: lognormal, mean: 8h, sigma: 1}}
    nvlink_switch:
      {component: nvlink_switch, share: 2%, detect_factor: 1,
       repair: {distribution: lognormal, mean: 24h, sigma: 1}}
    nic:
      {component: host, share: 8%, detect_factor: 1,
       repair: {distribution: lognormal, mean: 12h, sigma: 1}}
    host:
      {component: host, share: 10%, detect_factor: 0.5,
       repair: {distribution: lognormal, mean: 24h, sigma: 1}}
    software:             # Needs a job to run into it, and leaves the hardware as it was.
      {component: host, share: 15%, detect_factor: 3, repair: 0s, idle_factor: 0}
    thermal:
      {component: host, share: 3%, detect_factor: 1,
       repair: {distribution: lognormal, mean: 4h, sigma: 1}}
    storage:              # A host's read or write fails.
      {component: host, share: 3%, detect_factor: 2, repair: 0s, idle_factor: 0}
    rack:
      {component: domain, share: 1.7%, detect_factor: 0.5,
       repair: {distribution: lognormal, mean: 24h, sigma: 1}}
    pod:
      {component: pod, share: 0.3%, detect_factor: 0.5,
       repair: {distribution: lognormal, mean: 4h, sigma: 1}}
uncertain:              # For a fleet whose own figures are not yet known.
  faults.mtbi: {low: 25000 gpu-h, high: 90000 gpu-h}   # SemiAnalysis assumes 25,000, and CoreWeave reported 90,000.
  faults.classes.gpu.repair.mean: {low: 1d, high: 5.5d, group: gpu repair}   # From Sparing Strategies to InfiniteHBD.
  faults.classes.hbm.repair.mean: {low: 1d, high: 5.5d, group: gpu repair}   # As for a GPU.
