# The 54 days of Llama 3 pre-training that its paper describes (arXiv 2407.21783). Each
# interruption restarted the job. Its 47 planned interruptions are left out.
version: 1
name: llama3-16k
description: Llama 3's 54 days on 16,384 H100, with job restarts
duration: 54d                 # Reported.
seed: 1
replications: 100

cluster:
  platform: h100
  spares:
    domains: 2%               # Assumed.
  storage:
    bandwidth: 2TB/s          # Reported.

faults:
  preset: llama3              # Calibrated to the reported 419 unexpected interruptions.

job:
  gpus: 16384                 # Reported.
  step: 10s                   # Assumed.
  checkpoint:
    interval: auto            # Assumed: the interval that loses least. The report says which.
    stall: 10s                # Assumed: the middle of ByteRobust's 7-13 s without memory staging.
    size: 5.67TB              # Assumed: 405 billion parameters at 14 bytes.
  recovery:                   # No `replica`, so there is no replica recovery.
    detect: 1min              # Assumed, as in Sparing Strategies.
    restart: 6min             # Assumed, as in Sparing Strategies.

uncertain:
  job.checkpoint.stall: {low: 0s, high: 13s, distribution: uniform}   # ByteRobust, with and without memory staging.
  job.recovery.detect: {low: 5s, high: 10min}   # From the timeout of torchft to the one that ByteRobust replaced.
  job.recovery.restart: {low: 2min, high: 30min}   # HyperPod, without and with checkpoints.

expect:
  interruptions: {value: 419, rel: 4%}      # Calibrated, through the preset.
  goodput: {min: 90%}                       # Predicted. The paper reports over 90%.
