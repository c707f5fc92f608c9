# Table 1 of Decoupled DiLoCo (arXiv 2604.21428): each chip fails once a year, and each learner is
# elastic. The paper gives no slice and no repair time, so a slice is back as soon as the stop ends.
version: 1
duration: 4d
replications: 4
platforms:
  slice: {gpus_per_host: 5, hosts_per_domain: 25}
cluster: {platform: slice, spares: {gpus_per_domain: 0, domains: 0}}
faults:
  classes:
    chip: {component: host, mtbf: 73d, repair: 0s}   # Five chips.
job:
  gpus: 150000
  step: 1ms
  learners: {count: 1}
  recovery:
    detect: 0s
    restart: 0s         # No fault restarts a learner.
    replica:
      gpus: 125
      stall: 21s        # Calibrated on the row of one learner.
      rejoin: 0s
      min: 1
      reach: all
      stall_again: false
sweep:
  vary:
    job.learners.count: [1, 2, 4, 8, 16]
    job.gpus: [150000, 300000, 600000, 1200000, 2400000]
