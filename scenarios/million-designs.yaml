# Which recovery design keeps the million GPUs of prometheus-1m training? This ranks them:
#   racksim compare million-designs --figure goodput
# Meta reported no single job of this size. Each design's times are those of its preset.
version: 1
name: million-designs
description: recovery designs for the million GPUs of prometheus-1m, to rank with compare
extends: prometheus-1m
duration: 30d
replications: 5

job:
  checkpoint:
    interval: auto            # Each design gets the interval that suits it.
  recovery:
    preset: elastic
  learners: {count: 4}

power: null

sweep:
  zip: true
  vary:
    name: [checkpoint restart, warm standby, replica, elastic, elastic degraded,
           4 x replica, 4 x elastic, 12 x restart, 12 x replica, 12 x elastic]
    job.recovery.preset: [checkpoint-restart, warm-standby, replica, elastic, elastic-degraded,
                          replica, elastic, checkpoint-restart, replica, elastic]
    job.learners: [null, null, null, null, null,
                   "{count: 4}", "{count: 4}", "{count: 12}", "{count: 12}", "{count: 12}"]

expect:
  power.mean_watts: null
