# Meta's rule: a fault within one replica drops only that replica, and any other restarts the job.
description: Meta's replica recovery, with a stop of 3 min
keys:
  detect: 1min                # Assumed, as in Sparing Strategies.
  restart: 6min               # Assumed, as in Sparing Strategies, at every size.
  overhead: 0%                # Assumed.
  replica:
    gpus: 2048                # Assumed.
    stall: 2min               # Assumed: with detection, the 3 min of FT-HSDP.
    rejoin: 7min              # Assumed, as in FT-HSDP.
    min: 50%                  # Assumed.
    reach: 1                  # Reported by Meta.
    grow: 0s                  # Assumed, as in FT-HSDP.
    fails: 0%                 # Assumed.
    stall_again: true         # Assumed.
  degrade: null
uncertain:
  detect: {low: 5s, high: 10min}   # From the timeout of torchft to the one that ByteRobust replaced.
  restart: {low: 2min, high: 30min, group: start-up}   # HyperPod, without and with checkpoints.
  replica.stall: {low: 20s, high: 6.5min}   # From Gemini 2.5 to a whole restart in TrainMover.
  replica.rejoin: {low: 2min, high: 30min, group: start-up}   # A replica starts as a job does.
  replica.fails: {low: 0%, high: 8%, distribution: uniform}   # FT-HSDP names none. At up to 8%, they make half of the loss, as in Gemini 2.5.
