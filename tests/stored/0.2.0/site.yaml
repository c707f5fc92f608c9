# A fault at minute 50 loses the 20 minutes since the checkpoint at 30. Training resumes at 60.
version: 1
name: site
duration: 100min
replications: 1
cluster: {platform: clemente, spares: {gpus_per_domain: 8, domains: 0}}
faults: {script: [{at: 50min, component: host, index: 3, repair: 1d}]}
job:
  gpus: 128
  step: 10s
  checkpoint: {interval: 30min, stall: 0s, persist: 0s}
  recovery: {detect: 1min, restart: 9min}
sweep: {vary: {job.recovery.restart: [9min, 19min]}}
expect: {goodput: {value: 70%, abs: 1e-9}}
