# What does one pool of spares save over a pool for each job, and what does filling the idle spares
# win back? Meta reported neither its mix of jobs nor how it shares spares, so all of it is assumed.
#
# Goodput by the number of spare domains, in one pool or split by the size of the jobs:
#   racksim sweep shared-spares --set jobs.filler=null --vary cluster.spares.domains=2,4,8,16 \
#     --vary cluster.spares.shared=true,false
# What the filler adds, and what waiting for its eviction costs each of the others:
#   racksim compare shared-spares --vary 'jobs.filler=null,{}'
version: 1
name: shared-spares
description: Four training jobs on one pool of spares, and a fifth that borrows the idle ones
duration: 90d
replications: 100

cluster:
  platform: clemente
  spares:
    domains: 8
    shared: true              # If not, the four jobs get 4, 2, 1 and 1 of them.

faults:
  preset: muse-wonder

x-training: &training         # These restart as a whole, so each waits for its last domain.
  checkpoint: {interval: 10min, stall: 2s, persist: 1min}

jobs:
  frontier: {<<: *training, gpus: 8192, priority: 3}   # The first to get a domain that comes free.
  ranking: {<<: *training, gpus: 4096, priority: 2}
  speech: {<<: *training, gpus: 2048, priority: 1}
  vision: {<<: *training, gpus: 2048, priority: 1}
  filler:
    <<: *training
    gpus: fill                # All of the spare domains.
    borrows: {notice: 2min}   # Another job waits this long for one of them.
    recovery:
      replica: {gpus: 64, min: 1}   # An eviction takes one replica, and the others go on.

uncertain:                    # All jobs are taken to detect and to restart alike.
  jobs.frontier.recovery.detect: {low: 5s, high: 10min, group: detection}   # From torchft to ByteRobust.
  jobs.ranking.recovery.detect: {low: 5s, high: 10min, group: detection}   # From torchft to ByteRobust.
  jobs.speech.recovery.detect: {low: 5s, high: 10min, group: detection}   # From torchft to ByteRobust.
  jobs.vision.recovery.detect: {low: 5s, high: 10min, group: detection}   # From torchft to ByteRobust.
  jobs.filler.recovery.detect: {low: 5s, high: 10min, group: detection}   # From torchft to ByteRobust.
  jobs.frontier.recovery.restart: {low: 2min, high: 30min, group: start-up}   # HyperPod.
  jobs.ranking.recovery.restart: {low: 2min, high: 30min, group: start-up}   # HyperPod.
  jobs.speech.recovery.restart: {low: 2min, high: 30min, group: start-up}   # HyperPod.
  jobs.vision.recovery.restart: {low: 2min, high: 30min, group: start-up}   # HyperPod.
  jobs.filler.recovery.restart: {low: 2min, high: 30min, group: start-up}   # HyperPod.

expect:
  mtbf_gpu_hours: {value: 47000, rel: 4%}   # Calibrated, through the preset.
  ledger.waiting: {max: 0.05%}
  jobs.frontier.goodput: {min: 95%}
  jobs.filler.goodput: {min: 90%}
