# torchft's measured run (PyTorch's blog, June 2025): one of 30 replicas is killed each minute, here at
# random. An error shows after a timeout of 5 s, and discards the step.
version: 1
duration: 1d
replications: 20
cluster: {platform: h100}
faults:
  classes:
    kill: {component: host, mtbf: 30min, repair: 0s}
job:
  gpus: 240
  step: 10.9s
  checkpoint: {interval: 1h, stall: 0s, persist: 0s}
  recovery:
    detect: 5s
    restart: 0s         # No fault restarts the job.
    replica:
      gpus: 8
      stall: 0s
      rejoin: 24s       # Calibrated: 29.6 replicas were live.
      min: 1
